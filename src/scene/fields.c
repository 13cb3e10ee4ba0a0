#include "scene/fields.h"

#include "scene/scene.h"
#include "scene/suggest.h"

#include <stdlib.h>
#include <string.h>

int field_parts(const field_spec *field) {
    static const int parts[] = {
        [FIELD_NUMBER] = 1, [FIELD_INTEGER] = 1,  [FIELD_BOOL] = 1,  [FIELD_VEC2] = 2,
        [FIELD_VEC3] = 3,   [FIELD_INTEGER2] = 2, [FIELD_COLOR] = 4, [FIELD_CHOICE] = 1};
    return field->type <= FIELD_CHOICE ? parts[field->type] : 0;
}

bool field_is_whole(const field_spec *field) {
    return field->type == FIELD_INTEGER || field->type == FIELD_INTEGER2;
}

static bool is_in_range(const json_t *value, const field_spec *field) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= field->low && number <= field->high &&
           (!field_is_whole(field) || number == floor(number));
}

static bool read_numbers(const json_node *node, const field_spec *field, size_t count,
                         double *numbers) {
    bool valid = count == 1 || json_array_size(node->value) == count;
    bool past_limit = false;
    const bool whole = field_is_whole(field);
    for (size_t i = 0; valid && i < count; i++) {
        const json_t *part = count == 1 ? node->value : json_array_get(node->value, i);
        valid = is_in_range(part, field);
        numbers[i] = json_number_value(part);
        past_limit = whole && numbers[i] > field->high;
    }
    if (valid) {
        return true;
    }
    if (count == 1) {
        node_refuse(node, "a %snumber from %.10g to %.10g", whole ? "whole " : "", field->low,
                    field->high);
    } else {
        node_refuse(node, "a list of %zu %snumbers, each from %.10g to %.10g", count,
                    whole ? "whole " : "", field->low, field->high);
    }
    if (past_limit) {
        node->error->status = TIDE_ERROR_LIMIT;
    }
    return false;
}

static bool parse_hex_color(const char *text, double rgba[4]) {
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits]) {
        return false;
    }
    for (size_t i = 0; i < digits / 2; i++) {
        const char pair[] = {text[1 + 2 * i], text[2 + 2 * i], '\0'};
        rgba[i] = (double)strtol(pair, NULL, 16) / UINT8_MAX;
    }
    return true;
}

static bool read_color(const json_node *node, double rgba[4]) {
    static const field_spec unit = {.low = 0, .high = 1};
    const size_t count = json_array_size(node->value);
    rgba[3] = 1;
    const bool valid = json_is_string(node->value)
                           ? parse_hex_color(json_string_value(node->value), rgba)
                           : (count == 3 || count == 4) && read_numbers(node, &unit, count, rgba);
    return valid ||
           REFUSE(node, "a colour: \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 numbers from 0 to 1");
}

static bool read_choice(const json_node *node, const char *const *choices, double *place) {
    const char *text = json_string_value(node->value);
    suggestion hint = {.written = text ? text : ""};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(hint.written, choices[i]) == 0) {
            *place = i;
            return true;
        }
        suggestion_offer(&hint, choices[i]);
    }
    return REFUSE(node, "one of: %s%s%s", hint.known, hint.nearest ? "; " : "",
                  hint.nearest ? suggestion_advice(&hint) : "");
}

static bool check_list(const json_node *node, const field_spec *field) {
    const double count = (double)json_array_size(node->value);
    if (count > field->high) {
        return FAIL_AT(node, TIDE_ERROR_LIMIT, "%.0f items are past the limit of %.0f", count,
                       field->high);
    }
    return (json_is_array(node->value) && count >= field->low) ||
           REFUSE(node, "a list of %.0f to %.0f items", field->low, field->high);
}

/* Every type that is stored but text passes through four numbers, as its default does. */
static bool read_as_numbers(const json_node *node, const field_spec *field, double numbers[4]) {
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
    case FIELD_VEC2:
    case FIELD_INTEGER2:
    case FIELD_VEC3:
        return read_numbers(node, field, (size_t)field_parts(field), numbers);
    case FIELD_BOOL:
        numbers[0] = json_is_true(node->value);
        return json_is_boolean(node->value) || REFUSE(node, "true or false");
    case FIELD_COLOR:
        return read_color(node, numbers);
    case FIELD_CHOICE:
        return read_choice(node, field->choices, numbers);
    case FIELD_LIST:
        return check_list(node, field);
    case FIELD_TABLE:
        return json_is_object(node->value) || REFUSE(node, "an object: {...}");
    case FIELD_NAMES:
        return json_is_array(node->value) || REFUSE(node, "a list of names");
    default:
        return node->value || FAIL_AT(node, TIDE_ERROR_INPUT, "missing; it is required");
    }
}

static void store(field_type type, const double numbers[4], void *target) {
    switch (type) {
    case FIELD_NUMBER:
        *(double *)target = numbers[0];
        break;
    case FIELD_VEC2:
        memcpy(target, numbers, sizeof(double[2]));
        break;
    case FIELD_VEC3:
        memcpy(target, numbers, sizeof(dvec3));
        break;
    case FIELD_COLOR:
        memcpy(target, numbers, sizeof(scene_color));
        break;
    case FIELD_BOOL:
        *(bool *)target = numbers[0] != 0;
        break;
    case FIELD_INTEGER:
    case FIELD_CHOICE:
        *(int *)target = (int)numbers[0];
        break;
    case FIELD_INTEGER2:
        ((int *)target)[0] = (int)numbers[0];
        ((int *)target)[1] = (int)numbers[1];
        break;
    default:
        break;
    }
}

bool field_read(const json_node *node, const field_spec *field, void *target) {
    if (!node->value && field->presence == PARAM_OPTIONAL) {
        return true;
    }
    const bool defaulted = !node->value && field->presence == PARAM_HAS_DEFAULT;
    if (field->type == FIELD_RECORD && (node->value || defaulted)) {
        return record_read(node, field->record, target);
    }
    if (field->type == FIELD_TEXT) {
        *(const char **)target = defaulted ? "" : json_string_value(node->value);
        return *(const char **)target || REFUSE(node, "text in double quotes");
    }
    double numbers[4];
    memcpy(numbers, field->initial, sizeof numbers);
    if (!defaulted && !read_as_numbers(node, field, numbers)) {
        return false;
    }
    store(field->type, numbers, target);
    return true;
}

static bool check_key(const json_node *node, const record_spec *record) {
    for (size_t i = 0; i < record->count; i++) {
        if (strcmp(record->fields[i].name, node->key) == 0) {
            return true;
        }
    }
    suggestion hint = {.written = node->key};
    for (size_t i = 0; i < record->count; i++) {
        suggestion_offer(&hint, record->fields[i].name);
    }
    return FAIL_AT(node, TIDE_ERROR_INPUT, "unknown key; %s", suggestion_advice(&hint));
}

bool record_read(const json_node *node, const record_spec *record, void *target) {
    if (node->value && !json_is_object(node->value)) {
        return REFUSE(node, "an object: {...}");
    }
    for (void *at = json_object_iter(node->value); at;
         at = json_object_iter_next(node->value, at)) {
        const json_node member = node_member(node, json_object_iter_key(at));
        if (!check_key(&member, record)) {
            return false;
        }
    }
    for (size_t i = 0; i < record->count; i++) {
        const field_spec *field = &record->fields[i];
        const json_node member = node_member(node, field->name);
        if (!field_read(&member, field, (char *)target + field->offset)) {
            return false;
        }
    }
    return true;
}
