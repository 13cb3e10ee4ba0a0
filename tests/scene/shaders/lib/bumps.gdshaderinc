uniform sampler2D bumps : hint_normal;
