/* The files of this folder, which shaders and scenes reach as "tidemark/NAME". */
#ifndef SCENE_TWINS_FILES_H
#define SCENE_TWINS_FILES_H

/* X(stem, extension) */
#define TWIN_FILES(X)

#endif
