/* Reading JSON objects into structs by table. The same tables make the JSON Schema. */
#ifndef SCENE_FIELDS_H
#define SCENE_FIELDS_H

#include "scene/params.h"
#include "scene/scene_limits.h"

#include <jansson.h>

/* A value and the way to it, so that a message can say "objects[1].params.tiling". */
typedef struct json_node {
    json_t *value; /* null: absent */
    const struct json_node *parent;
    const char *key; /* null: item `index` of a list */
    size_t index;
    failure *error;
} json_node;

/* Both give an absent node if there is no such thing. The parent must outlive the result. */
json_node node_member(const json_node *parent, const char *key);
json_node node_item(const json_node *parent, size_t index);

/* Records "<path>: <message>". node_refuse records "<path>: <value> is not <what is allowed>". */
__attribute__((format(printf, 3, 4))) void node_fail(const json_node *node, tide_status status,
                                                     const char *format, ...);
__attribute__((format(printf, 2, 3))) void node_refuse(const json_node *node, const char *format,
                                                       ...);
/* Puts the node's path before a failure that is already recorded. */
void node_blame(const json_node *node);

#define FAIL_AT(...) (node_fail(__VA_ARGS__), false)
#define REFUSE(...) (node_refuse(__VA_ARGS__), false)
#define BLAME(node) (node_blame(node), false)

typedef enum {
    /* Stored at the field's offset, as: */
    FIELD_NUMBER,   /* double */
    FIELD_INTEGER,  /* int */
    FIELD_BOOL,     /* bool */
    FIELD_VEC2,     /* double[2] */
    FIELD_VEC3,     /* dvec3 */
    FIELD_INTEGER2, /* int[2] */
    FIELD_COLOR,    /* scene_color */
    FIELD_CHOICE,   /* int: the place in `choices` */
    FIELD_TEXT,     /* const char *, which lives as long as the JSON */
    FIELD_RECORD,   /* the struct that `record` describes */
    /* Not stored: the caller reads these through node_member. */
    FIELD_LIST,     /* of `record`s, from `low` to `high` of them, which is checked */
    FIELD_DEFERRED, /* a `record` */
    FIELD_TABLE,    /* an object with keys of the user's own, which is checked */
    FIELD_NAMES,    /* a list, which is checked, of texts */
    FIELD_MESH,
    FIELD_TEXTURE,
    FIELD_INSTANCES,
    FIELD_INSTANCE_DATA,
    FIELD_STAGE,
    FIELD_SHADER,
    FIELD_PARAMS
} field_type;

struct record_spec;

typedef struct {
    const char *name;
    field_type type;
    /* An absent PARAM_OPTIONAL field leaves the struct as it was. An absent PARAM_HAS_DEFAULT
     * record takes the defaults of its own fields. */
    param_presence presence;
    size_t offset;
    const char *meaning;
    double low, high; /* inclusive, for numbers, integers and each part of a vector */
    double initial[4];
    const char *const *choices; /* ends with null */
    const struct record_spec *record;
} field_spec;

typedef struct record_spec {
    const field_spec *fields;
    size_t count;
} record_spec;

#define RECORD_OF(fields) \
    { fields, sizeof(fields) / sizeof((fields)[0]) }

/* Ranges, for `low` and `high`. */
#define ANY_NUMBER .low = -MAX_MAGNITUDE, .high = MAX_MAGNITUDE
#define POSITIVE .low = MIN_LENGTH, .high = MAX_MAGNITUDE
#define NOT_NEGATIVE .low = 0, .high = MAX_MAGNITUDE
#define FRACTION .low = 0, .high = 1

/* How many numbers hold a stored value and its default; 0 for text, records and the rest. */
int field_parts(const field_spec *field);
bool field_is_whole(const field_spec *field);

/* Refuses anything but an object with only the record's keys, and suggests the key that was meant.
 * An absent node reads as an empty object. */
bool record_read(const json_node *node, const record_spec *record, void *target);

/* Reads one value into `target` itself: the field's offset is not added. */
bool field_read(const json_node *node, const field_spec *field, void *target);

#endif
