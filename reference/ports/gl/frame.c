/* The passes of a frame, in order: the shadow map, planar water's pictures, the frame itself. */
#include "port.h"

typedef enum { OPAQUE_OBJECTS, PLANAR_WATERS, BLENDED_OBJECTS } object_group;

static object_group group_of(const scene_object *object) {
    if (is_planar_water(object)) {
        return PLANAR_WATERS;
    }
    return object->stage->traits & STAGE_BLENDED ? BLENDED_OBJECTS : OPAQUE_OBJECTS;
}

static void enable(GLenum capability, bool on) {
    (on ? glEnable : glDisable)(capability);
}

static void draw_objects(port *gl, const pass *current, object_group group) {
    const bool shadow = current->kind == PASS_SHADOW;
    enable(GL_BLEND, group == BLENDED_OBJECTS && !shadow);
    enable(GL_CLIP_DISTANCE0, current->kind == PASS_REFLECTION);
    for (int i = 0; i < gl->world->object_count; i++) {
        const scene_object *object = &gl->world->objects[i];
        if (group_of(object) != group) {
            continue;
        }
        const GLuint program = use_program(gl, object->stage->name, current->kind, object);
        set_pass_uniforms(gl, program, current);
        set_object_uniforms(gl, program, i);
        enable(GL_CULL_FACE, !shadow && !(object->stage->traits & STAGE_TWO_SIDED));
        glFrontFace(affine_determinant(&object->transform) < 0 ? GL_CW : GL_CCW);
        glBindVertexArray(gl->objects[i].vertex_array);
        glDrawElementsInstanced(GL_TRIANGLES, 3 * (GLsizei)object->mesh->triangle_count,
                                GL_UNSIGNED_INT, NULL,
                                object->instances ? (GLsizei)object->instances->count : 1);
    }
}

static void draw_whole_picture(port *gl, const char *name, const pass *current) {
    set_pass_uniforms(gl, use_program(gl, name, current->kind, NULL), current);
    glDisable(GL_BLEND);
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(gl->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void begin_pass(const port *gl, const target *to, const pass *current) {
    const bool reversed = current->camera.reversed;
    glBindFramebuffer(GL_FRAMEBUFFER, to->framebuffer);
    glViewport(0, 0, to->width, to->height);
    glClipControl(gl->setup == SETUP_D3D ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                  reversed ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glDepthFunc(reversed ? GL_GEQUAL : GL_LEQUAL);
    glClearBufferfv(GL_DEPTH, 0, (const float[]){reversed ? 0.0f : 1.0f});
}

/* The opaque objects over the background. */
static void draw_opaque_pass(port *gl, const target *to, const pass *current) {
    const bool pictures = current->kind == PASS_PICTURES;
    begin_pass(gl, to, current);
    glDrawBuffers(pictures ? 3 : 1, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                                     to->refraction ? GL_COLOR_ATTACHMENT2 : 0});
    if (!gl->world->sky.present) {
        float background[4];
        decode_color(gl->world, gl->world->background, 1, background);
        background[3] = 1;
        glClearBufferfv(GL_COLOR, 0, background);
        if (pictures) {
            glClearBufferfv(GL_COLOR, 1, (const float[]){1, 1, 1, 1});
            glClearBufferfv(GL_COLOR, 2, background);
        }
    }
    draw_objects(gl, current, OPAQUE_OBJECTS);
    if (gl->world->sky.present) {
        draw_whole_picture(gl, "sky", current);
    }
}

static void draw_shadow_map(port *gl) {
    const pass shadow = {.kind = PASS_SHADOW, .camera = sun_view(gl->world)};
    begin_pass(gl, &gl->shadow, &shadow);
    draw_objects(gl, &shadow, OPAQUE_OBJECTS);
    draw_objects(gl, &shadow, BLENDED_OBJECTS);
    glBindTextureUnit(UNIT_SHADOW_MAP, gl->shadow.depth);
}

static void draw_reflection(port *gl, int index) {
    const scene_object *water = &gl->world->objects[index];
    const pass reflection = {PASS_REFLECTION, mirrored_view(gl, water), water->transform.m[1][3]};
    draw_opaque_pass(gl, &gl->objects[index].reflection, &reflection);
    draw_objects(gl, &reflection, BLENDED_OBJECTS);
}

/* Water samples the pictures that the opaque pass drew beside the frame, which OpenGL allows only
 * while they are not attached. */
static void attach_pictures(const target *frame, bool attached) {
    glNamedFramebufferTexture(frame->framebuffer, GL_COLOR_ATTACHMENT1,
                              attached ? frame->distance : 0, 0);
    glNamedFramebufferTexture(frame->framebuffer, GL_COLOR_ATTACHMENT2,
                              attached ? frame->refraction : 0, 0);
}

void draw_frame(port *gl) {
    const pass color = {.kind = PASS_COLOR, .camera = scene_view(gl)};
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    if (gl->shadow.depth) {
        draw_shadow_map(gl);
    }
    for (int i = 0; i < gl->world->object_count; i++) {
        if (is_planar_water(&gl->world->objects[i])) {
            draw_reflection(gl, i);
        }
    }
    if (gl->half_refraction.color) {
        draw_opaque_pass(gl, &gl->half_refraction, &color);
    }
    if (gl->frame.distance) {
        attach_pictures(&gl->frame, true);
        draw_opaque_pass(gl, &gl->frame, &(pass){.kind = PASS_PICTURES, .camera = color.camera});
        attach_pictures(&gl->frame, false);
        glDrawBuffer(GL_COLOR_ATTACHMENT0);
        draw_objects(gl, &color, PLANAR_WATERS);
    } else {
        draw_opaque_pass(gl, &gl->frame, &color);
    }
    draw_objects(gl, &color, BLENDED_OBJECTS);

    if (gl->setup == SETUP_D3D) {
        glBindFramebuffer(GL_FRAMEBUFFER, gl->resolved.framebuffer);
        glBindTextureUnit(UNIT_RESOLVED_FRAME, gl->frame.color);
        draw_whole_picture(gl, "resolve", &color);
    }
}
