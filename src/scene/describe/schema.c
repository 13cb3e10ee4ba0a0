#include "scene/describe/describe.h"

#include "base/json_build.h"
#include "scene/generate/generator.h"
#include "scene/json_text.h"

#include <stdio.h>

static json_t *keyed(const char *key, json_t *value) {
    return with(json_object(), key, value);
}

static json_t *typed(const char *type) {
    return keyed("type", json_string(type));
}

static json_t *reference(const char *name) {
    char place[80];
    (void)snprintf(place, sizeof place, "#/definitions/%s", name);
    return keyed("$ref", json_string(place));
}

static json_t *number(double value) {
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *ranged(const char *type, double low, double high) {
    return with(with(typed(type), "minimum", number(low)), "maximum", number(high));
}

static json_t *list_of(json_t *items, double least, double most) {
    json_t *list = with(typed("array"), "items", items);
    return with(with(list, "minItems", number(least)), "maxItems", number(most));
}

static json_t *either(json_t *first, json_t *second) {
    return keyed("anyOf", followed_by(followed_by(json_array(), first), second));
}

static json_t *record_schema(const record_spec *record);

static json_t *choice_schema(const char *const *choices) {
    json_t *names = json_array();
    for (; *choices; choices++) {
        names = followed_by(names, json_string(*choices));
    }
    return keyed("enum", names);
}

/* Draft 7 ignores what stands beside a reference, such as a description. */
static json_t *defined_as(const char *name) {
    return keyed("allOf", followed_by(json_array(), reference(name)));
}

static json_t *value_schema(const field_spec *field) {
    const int parts = field_parts(field);
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
    case FIELD_VEC2:
    case FIELD_VEC3:
    case FIELD_INTEGER2: {
        json_t *part =
            ranged(field_is_whole(field) ? "integer" : "number", field->low, field->high);
        return parts == 1 ? part : list_of(part, parts, parts);
    }
    case FIELD_BOOL:
        return typed("boolean");
    case FIELD_TEXT:
        return typed("string");
    case FIELD_CHOICE:
        return choice_schema(field->choices);
    case FIELD_RECORD:
    case FIELD_DEFERRED:
        return field->record == &transform_record ? defined_as("transform")
                                                  : record_schema(field->record);
    case FIELD_LIST:
        return list_of(field->record == &object_record ? reference("object")
                       : field->record                 ? record_schema(field->record)
                                                       : typed("string"),
                       field->low, field->high);
    case FIELD_COLOR:
        return defined_as("color");
    case FIELD_MESH:
        return defined_as("mesh");
    case FIELD_TEXTURE:
        return defined_as("texture");
    case FIELD_INSTANCES:
        return defined_as("instances");
    case FIELD_INSTANCE_DATA:
        return either(
            typed("string"),
            with(typed("array"), "items", either(typed("number"), list_of(typed("number"), 4, 4))));
    case FIELD_NAMES:
        return with(typed("array"), "items", typed("string"));
    case FIELD_SHADER:
        return defined_as("shader");
    case FIELD_STAGE:
        return defined_as("stage");
    default:
        return typed("object");
    }
}

static json_t *default_value(const field_spec *field) {
    if (field->type == FIELD_BOOL) {
        return json_boolean(field->initial[0] != 0);
    }
    if (field->type == FIELD_CHOICE) {
        return json_string(field->choices[(int)field->initial[0]]);
    }
    if (field_parts(field) == 1) {
        return number(field->initial[0]);
    }
    json_t *parts = json_array();
    for (int i = 0; i < field_parts(field); i++) {
        parts = followed_by(parts, number(field->initial[i]));
    }
    return parts;
}

static json_t *with_field(json_t *properties, const field_spec *field) {
    json_t *schema = with(value_schema(field), "description", json_string(field->meaning));
    if (field->presence == PARAM_HAS_DEFAULT && field_parts(field)) {
        schema = with(schema, "default", default_value(field));
    }
    return with(properties, field->name, schema);
}

static json_t *closed_object(json_t *properties) {
    return with(with(typed("object"), "properties", properties), "additionalProperties",
                json_false());
}

static json_t *fields_schema(const record_spec *record, const stage_schema *stage) {
    json_t *properties = json_object();
    json_t *required = json_array();
    for (size_t i = 0; i < (record ? record->count : (size_t)stage->param_count); i++) {
        const field_spec field = record ? record->fields[i] : param_field(&stage->params[i]);
        properties = with_field(properties, &field);
        if (field.presence == PARAM_REQUIRED) {
            required = followed_by(required, json_string(field.name));
        }
    }
    return with(closed_object(properties), "required", required);
}

static json_t *record_schema(const record_spec *record) {
    return fields_schema(record, NULL);
}

static json_t *requiring(const char *key) {
    return keyed("required", followed_by(json_array(), json_string(key)));
}

/* A name, or an object with exactly one source: a generator, or for a texture a file. */
static json_t *asset_schema(asset_kind kind) {
    json_t *properties = json_object();
    json_t *sources = json_array();
    if (kind == ASSET_TEXTURE) {
        sources = followed_by(followed_by(sources, requiring("file")), requiring("files"));
        for (size_t i = 0; i < texture_record.count; i++) {
            properties = with_field(properties, &texture_record.fields[i]);
        }
    }
    for (const generator *const *each = generators; *each; each++) {
        if ((*each)->kind == kind) {
            json_t *settings = record_schema(&(*each)->record);
            properties = with(properties, (*each)->name,
                              with(settings, "description", json_string((*each)->meaning)));
            sources = followed_by(sources, requiring((*each)->name));
        }
    }
    return either(typed("string"), with(closed_object(properties), "oneOf", sources));
}

/* Which parameters an object has depends on its stage. */
static json_t *stage_rule(const stage_schema *stage) {
    json_t *named = keyed("stage", keyed("const", json_string(stage->name)));
    json_t *params = fields_schema(NULL, stage);
    json_t *then =
        json_array_size(json_object_get(params, "required")) ? requiring("params") : json_object();
    params = with(params, "description", json_string(stage->summary));
    return with(keyed("if", with(requiring("stage"), "properties", named)), "then",
                with(then, "properties", keyed("params", params)));
}

static json_t *one_of(json_t *object, json_t *first, json_t *second) {
    return with(object, "oneOf", followed_by(followed_by(json_array(), first), second));
}

static json_t *shader_schema(void) {
    json_t *halves = json_pack("{s[ss]}", "required", "vertex", "fragment");
    return either(typed("string"),
                  one_of(record_schema(&shader_record), requiring("file"), halves));
}

static json_t *definitions(const stage_catalogue *stages) {
    json_t *names = json_array();
    json_t *rules = json_array();
    for (int i = 0; i < stages->count; i++) {
        names = followed_by(names, json_string(stages->stages[i]->name));
        rules = followed_by(rules, stage_rule(stages->stages[i]));
    }
    json_t *hex = with(typed("string"), "pattern", json_string("^#([0-9a-fA-F]{2}){3,4}$"));
    json_t *object = one_of(record_schema(&object_record), requiring("stage"), requiring("shader"));
    json_t *all = keyed("object", with(object, "allOf", rules));
    all = with(all, "shader", shader_schema());
    all = with(all, "stage", keyed("enum", names));
    all = with(all, "transform", record_schema(&transform_record));
    all = with(all, "color", either(hex, list_of(ranged("number", 0, 1), 3, 4)));
    all = with(all, "mesh", asset_schema(ASSET_MESH));
    all = with(all, "texture", asset_schema(ASSET_TEXTURE));
    return with(
        all, "instances",
        either(list_of(reference("transform"), 0, MAX_INSTANCES), asset_schema(ASSET_INSTANCES)));
}

char *describe_schema(const stage_catalogue *stages, failure *error) {
    json_t *schema = keyed("$schema", json_string("http://json-schema.org/draft-07/schema#"));
    schema = with(schema, "title", json_string("A tidemark scene"));
    if (json_object_update_new(schema, record_schema(&world_record)) != 0) {
        json_decref(schema);
        schema = NULL;
    }
    schema = with(schema, "definitions", definitions(stages));
    char *text = schema ? json_print(schema, JSON_INDENT(1)) : NULL;
    json_decref(schema);
    if (!text) {
        (void)FAIL_MEMORY(error);
    }
    return text;
}
