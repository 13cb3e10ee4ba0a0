/* A guess at what a port drew: the scene with a mistake in it, and the words for that mistake. */
#ifndef CHECK_DIAGNOSIS_CANDIDATE_H
#define CHECK_DIAGNOSIS_CANDIDATE_H

#include "check/diagnosis/suspect.h"
#include "check/tolerance/drawing.h"

typedef enum {
    SETTING_TIME,
    SETTING_SHIFT,
    SETTING_OF_SCENE, /* doubles at `offset` in the scene */
    SETTING_IN_EDIT,  /* the number of the candidate's edit */
    SETTING_PARAMETER,
    SETTING_OF_WAVE, /* doubles at `offset` in one wave of a parameter */
    SETTING_POSITION /* of an object */
} setting_kind;

/* A number, vector or colour of the scene that a port may have got wrong. */
typedef struct {
    setting_kind kind;
    const char *cause;
    char name[64];
    double cost; /* in bits: how unlikely it is to be the one */
    int count;   /* of numbers; 0 in a candidate that has no setting */
    double expected[4], low, high;
    double size;           /* of a value that is usual for it */
    double period;         /* after which it may draw the same frame again; 0 if there is none */
    const double *initial; /* the default; optional */
    bool is_color, is_switch, is_whole;
    bool is_swept_finely; /* if nothing else fits; few can be */
    int object, param, wave;
    int first; /* among the numbers of a parameter that is a list */
    size_t offset;
    bool in_every_object; /* of that stage, as when the shader has the value built in */
} setting;

typedef struct {
    scene *world;
    variation mistakes;
    curve_table curve;
    bool has_curve;
    const dvec3 *gamut;
    picture_form form;
    tide_gpu gpu;

    unsigned same_passes; /* the KEPT_ passes in which it cannot differ from its base */
    scene *casters;       /* what `mistakes` points to, if this candidate put it there */

    /* If the mistake is an edit of a shader; `world` then holds the suspect. */
    const suspect *owner;
    shader_edit edit;
    edit_description lines[MAX_NAMED_LINES]; /* its own, and those of edits that fit as well */
    int line_count;
    bool is_in_shared_text; /* of the twins; the other stages are drawn without it */

    const char *cause;
    text explanation;
    setting field;
    double value[4]; /* of the setting */

    double cost;   /* in bits: of two candidates that fit alike, the cheaper is believed */
    double misfit; /* in the search's sample */
    size_t wrong;  /* pixels that it leaves unexplained, once `is_judged` */
    bool is_simplified, is_judged;
} candidate;

/* Both return a candidate with no words yet, or null when memory runs out. */
candidate *candidate_of_variant(const variant *what);
candidate *candidate_on_top_of(const candidate *base);
void candidate_free(candidate *guess);

/* Leaves the object in its place in the scene, with nothing to draw. False when memory runs out. */
bool hide_object(scene_object *object);

variant candidate_variant(const candidate *guess);

/* The KEPT_ passes that nothing done to the object's shader can change. */
unsigned passes_without(const scene_object *object);

/* Gives the candidate's setting a value. False if the scene could not be drawn with it. */
bool candidate_set_value(candidate *guess, const double value[4]);

double nearest_half_float(double value);

/* "sea.gravity is 9.81, the scene says 9.8" */
void candidate_describe_setting(const candidate *guess, text *out);
void candidate_fill_fit(const candidate *guess, fitted_value *fit);
/* Of the text that gives its setting a value, where the scene gives none; or line 0. */
shader_line candidate_line_of_default(const candidate *guess);

#endif
