// Clear, shallow water: swell, ripples, a bed seen through it, caustics and foam at the shore.
shader_type spatial;
render_mode world_vertex_coords, depth_draw_always;

uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap, repeat_disable;
uniform sampler2D depths : hint_depth_texture, filter_nearest, repeat_disable;

group_uniforms surface;
uniform sampler2D ripples : hint_normal;
uniform sampler2D lace;
uniform float swell : hint_range(0.0, 0.5) = 0.09;
uniform vec3 sky_color : source_color = vec3(0.66, 0.8, 0.95);

group_uniforms body;
uniform vec3 deep_color : source_color = vec3(0.02, 0.33, 0.45);
uniform vec3 absorption = vec3(0.62, 0.17, 0.13); // for each metre
uniform float foam_depth : hint_range(0.0, 2.0) = 0.45;

// Each is a wave vector in X and Z, and a share of the swell.
const vec3 WAVES[] = {vec3(0.35, 0.8, 1.0), vec3(-0.9, 0.95, 0.55), vec3(1.9, 0.6, 0.3)};

varying vec3 place;

void vertex() {
	vec2 slope = vec2(0.0);
	for (int i = 0; i < WAVES.length(); i++) {
		float phase = dot(WAVES[i].xy, VERTEX.xz) + sqrt(9.8 * length(WAVES[i].xy)) * TIME;
		VERTEX.y += swell * WAVES[i].z * sin(phase);
		slope += swell * WAVES[i].z * cos(phase) * WAVES[i].xy;
	}
	NORMAL = vec3(-slope.x, 1.0, -slope.y);
	place = VERTEX;
}

// What the opaque objects show at a point of the screen, in view space.
vec3 unproject(vec2 at, float depth, mat4 inverse_projection) {
	vec4 point = inverse_projection * vec4(at * 2.0 - 1.0, depth, 1.0);
	return point.xyz / point.w;
}

void fragment() {
	vec2 lean = texture(ripples, place.xz * 0.11 + TIME * 0.02).xy
			+ texture(ripples, place.zx * 0.05 - TIME * 0.013).xy - 1.0;
	vec3 bed = unproject(SCREEN_UV, texture(depths, SCREEN_UV).r, INV_PROJECTION_MATRIX);
	float path = distance(bed, VERTEX);
	vec3 bed_place = (INV_VIEW_MATRIX * vec4(bed, 1.0)).xyz;
	float depth = place.y - bed_place.y;

	// Refraction must not pull in what stands in front of the water.
	vec2 bent = SCREEN_UV + lean * min(path, 2.0) * 0.25 / -VERTEX.z;
	bent = texture(depths, bent).r < FRAGCOORD.z ? bent : SCREEN_UV;
	float threads = texture(lace, bed_place.xz * 0.09 + lean * 0.03).r;
	float caustics = 1.0 + 1.1 * pow(1.0 - abs(2.0 * threads - 1.0), 9.0) * smoothstep(0.0, 0.6, depth);
	vec3 through = exp(-absorption * path);
	vec3 seen = textureLod(screen, bent, min(path * 0.2, 2.0)).rgb * caustics * through;

	float froth = texture(lace, place.xz * 0.16 + TIME * 0.01).r;
	float foam = smoothstep(0.0, 0.12, froth - depth / foam_depth + 0.15);
	float mirror = 0.02 + 0.8 * pow(1.0 - clamp(dot(normalize(NORMAL), VIEW) + lean.y * 0.2, 0.0, 1.0), 5.0);

	ALBEDO = mix(deep_color * (1.0 - through) * (1.0 - mirror), vec3(0.85), foam);
	EMISSION = mix(seen, sky_color, mirror) * (1.0 - foam);
	NORMAL_MAP = vec3(0.5 + 0.3 * lean, 1.0);
	ROUGHNESS = mix(0.16, 1.0, foam);
}
