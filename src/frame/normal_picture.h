/* The opaque objects' normals, as Godot's shaders read them: in view space, from 0 to 1. */
#ifndef FRAME_NORMAL_PICTURE_H
#define FRAME_NORMAL_PICTURE_H

#include "frame/pictures.h"

bool reads_normal_picture(const scene *world);

/* `picture` is made with light. */
bool draw_normal_picture(frame *current, const drawn_picture *picture);

#endif
