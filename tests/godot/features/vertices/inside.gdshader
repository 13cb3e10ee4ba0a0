shader_type spatial;
render_mode cull_front;
