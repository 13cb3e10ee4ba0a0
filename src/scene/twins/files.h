/* The files of this folder, which shaders and scenes reach as "tidemark/NAME". */
#ifndef SCENE_TWINS_FILES_H
#define SCENE_TWINS_FILES_H

#define TWIN_HALVES(X, stem) X(stem, vert) X(stem, frag)

/* X(stem, extension) */
#define TWIN_FILES(X)              \
    X(common, glsl)                \
    X(vertex, glsl)                \
    X(fragment, glsl)              \
    X(light, glsl)                 \
    X(sky, glsl)                   \
    TWIN_HALVES(X, gerstner_ocean) \
    TWIN_HALVES(X, grass)          \
    TWIN_HALVES(X, noise_ocean)    \
    TWIN_HALVES(X, planar_water)   \
    TWIN_HALVES(X, solid)          \
    TWIN_HALVES(X, waterfall)

#endif
