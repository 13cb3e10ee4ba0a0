// Included twice, and read once.
float checks(vec2 at) {
    return mod(floor(at.x) + floor(at.y), 2.0);
}
