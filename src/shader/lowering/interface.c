/* Takes global variables apart into those of shader_interface, and joins the two halves'. */
#include "shader/lowering/lowering.h"

enum { MAX_ATTRIBUTE_WORDS = 256, MAX_COLOR_WORDS = 64, MAX_NAME_LENGTH = 1024 };

/* A variable on its way to being declared, or a part of one. */
typedef struct {
    const data_type *type;
    const char *name;
    int offset; /* in words, within the variable */
    int built_in, component;
    varying_kind kind;
    bool is_centroid, is_transposed;
} part;

typedef struct {
    variable_role role;
    bool is_output;
    int first;               /* among the read-only words, or the state's */
    int location;            /* of the next part */
    const value_id *initial; /* or null */
} declaration;

static value_id emit_input(lowering *low, int word, bool is_flat) {
    low->build.flags = is_flat ? IS_FLAT : 0;
    const value_id input = emit0(&low->build, OP_INPUT, (uint32_t)word);
    low->build.flags = 0;
    return input;
}

static value_id as_bool(builder *build, value_id word) {
    return emit1(build, OP_NOT, emit2(build, OP_INT_EQUAL, word, emit_word(build, 0)));
}

static const char *built_in_name(lowering *low, int built_in) {
    static const char *const names[] = {[SpvBuiltInClipDistance] = "gl_ClipDistance",
                                        [SpvBuiltInCullDistance] = "gl_CullDistance",
                                        [SpvBuiltInLayer] = "gl_Layer",
                                        [SpvBuiltInViewportIndex] = "gl_ViewportIndex",
                                        [SpvBuiltInPointCoord] = "gl_PointCoord",
                                        [SpvBuiltInSampleMask] = "gl_SampleMask"};
    return built_in < (int)COUNT_OF(names) && names[built_in]
               ? names[built_in]
               : take_text(low->work, "SPIR-V's built-in variable %d", built_in);
}

/* NO_VALUE for one that the renderer does not have. */
static value_id built_in_input(lowering *low, int built_in, int word) {
    builder *build = &low->build;
    const bool is_vertex = low->half == VERTEX_HALF;
    switch (built_in) {
    case SpvBuiltInVertexId:
    case SpvBuiltInVertexIndex:
        return is_vertex ? emit_input(low, VERTEX_ID, true) : NO_VALUE;
    case SpvBuiltInInstanceId:
    case SpvBuiltInInstanceIndex:
        return is_vertex ? emit_input(low, INSTANCE_ID, true) : NO_VALUE;
    case SpvBuiltInFragCoord: {
        const value_id place =
            is_vertex ? NO_VALUE : emit_input(low, FRAGMENT_COORDINATE + word % 4, false);
        const bool is_moved = place && low->has_integer_centres && word < 2;
        return is_moved ? emit1(build, OP_FLOOR, place) : place;
    }
    case SpvBuiltInFrontFacing:
        return is_vertex ? NO_VALUE : as_bool(build, emit_input(low, FRONT_FACING, true));
    case SpvBuiltInPrimitiveId:
        return is_vertex ? NO_VALUE : emit_input(low, PRIMITIVE_ID, true);
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInViewIndex:
        return emit_word(build, 0);
    default:
        return NO_VALUE;
    }
}

static void declare_built_in(lowering *low, const declaration *whole, const part *piece) {
    const char *name =
        take_text(low->work, "%s: not supported", built_in_name(low, piece->built_in));
    APPEND(low->work, low->refused_inputs, name);
    for (int i = 0; i < piece->type->words && piece->built_in != SpvBuiltInPointSize; i++) {
        output_binding binding = {whole->first + piece->offset + i, -1, name, false};
        if (!whole->is_output) {
            const value_id input = built_in_input(low, piece->built_in, i);
            low->read_only.items[binding.word] = input ? input : -low->refused_inputs.count;
            continue;
        }
        if (piece->built_in == SpvBuiltInPosition && low->half == VERTEX_HALF && i < 4) {
            binding.output = CLIP_POSITION + i;
        } else if (piece->built_in == SpvBuiltInFragDepth && low->half == FRAGMENT_HALF) {
            binding.output = FRAGMENT_DEPTH;
        }
        APPEND(low->work, low->outputs, binding);
    }
}

sampler_shape shape_of_image(const data_type *image) {
    const bool is_array = image->source->in[3];
    switch (image->source->in[1]) {
    case SpvDim3D:
        return SAMPLER_3D;
    case SpvDimCube:
        return is_array ? SAMPLER_CUBE_ARRAY : SAMPLER_CUBE;
    default:
        return is_array ? SAMPLER_2D_ARRAY : SAMPLER_2D;
    }
}

static shader_variable describe(const declaration *whole, const part *piece) {
    const bool is_array = piece->type->op == SpvOpTypeArray;
    const data_type *type = is_array ? piece->type->element : piece->type;
    const int columns = type->op == SpvOpTypeMatrix ? type->length : 1;
    const int rows = type->words / columns;
    shader_variable declared = {.name = piece->name,
                                .role = whole->role,
                                .type = type->scalar,
                                .rows = piece->is_transposed && columns > 1 ? columns : rows,
                                .columns = piece->is_transposed && columns > 1 ? rows : columns,
                                .length = is_array ? piece->type->length : 0,
                                .location = whole->location,
                                .kind = type->scalar == WORD_FLOAT ? piece->kind : VARYING_FLAT,
                                .is_centroid = piece->is_centroid};
    if (type->op == SpvOpTypeImage) {
        declared.role = VARIABLE_SAMPLER;
        declared.shape = shape_of_image(type);
        declared.compares = type->source->in[2] == 1;
    }
    return declared;
}

static bool is_same_variable(const linked_variable *old, const linked_variable *new) {
    const shader_variable *a = &old->declared;
    const shader_variable *b = &new->declared;
    if (a->role == VARIABLE_VARYING && a->location >= 0 && b->location >= 0) {
        return a->location == b->location && old->component == new->component;
    }
    return strcmp(a->name, b->name) == 0;
}

static linked_variable *find_in_vertex_half(lowering *low, const linked_variable *wanted) {
    const shader_variable *b = &wanted->declared;
    for (int i = 0; low->half == FRAGMENT_HALF && i < low->link->variables.count; i++) {
        linked_variable *old = &low->link->variables.items[i];
        const shader_variable *a = &old->declared;
        spend_effort(&low->build, 1);
        if (!old->is_in[VERTEX_HALF] || a->role != b->role || !is_same_variable(old, wanted)) {
            continue;
        }
        const bool may_be_shorter = a->role == VARIABLE_VARYING && a->location >= 0 &&
                                    variable_words(a) == a->rows && b->rows < a->rows;
        if (a->type != b->type || (a->rows != b->rows && !may_be_shorter) ||
            a->columns != b->columns || a->length != b->length || a->shape != b->shape) {
            REFUSE(low->work, "'%s' has another type in the vertex shader", b->name);
        }
        return old;
    }
    return NULL;
}

static bool is_main_color(const lowering *low, const shader_variable *color) {
    const bool is_for_a_layer = strncmp(color->name, "tide_", 5) == 0;
    return !low->has_main_color &&
           (color->location == 0 || (color->location < 0 && !is_for_a_layer));
}

static int take_words(lowering *low, const shader_variable *declared) {
    shader_interface *all = &low->link->program->interface;
    const struct {
        int *count;
        int first, limit;
        const char *what;
    } pools[] = {
        [VARIABLE_UNIFORM] = {&all->uniform_words, 0, MAX_VARIABLE_WORDS, "scalars of uniforms"},
        [VARIABLE_SAMPLER] = {&all->sampler_count, 0, MAX_SAMPLERS, "samplers"},
        [VARIABLE_ATTRIBUTE] = {&all->input_words[VERTEX_HALF], VERTEX_ATTRIBUTE_WORDS,
                                MAX_ATTRIBUTE_WORDS, "scalars of attributes"},
        [VARIABLE_VARYING] = {&all->output_words[VERTEX_HALF], FIRST_VARYING, MAX_VARYING_WORDS,
                              "scalars of varyings"},
        [VARIABLE_COLOR] = {&all->output_words[FRAGMENT_HALF], FRAGMENT_COLOR, MAX_COLOR_WORDS,
                            "scalars of outputs"}};
    if (declared->role == VARIABLE_COLOR && variable_words(declared) <= 4 &&
        is_main_color(low, declared)) {
        low->has_main_color = true;
        return FRAGMENT_COLOR;
    }
    int *count = pools[declared->role].count;
    *count += variable_words(declared);
    if (*count - pools[declared->role].first > pools[declared->role].limit) {
        PAST_LIMIT(low->work, "'%s' passes the limit of %d %s", declared->name,
                   pools[declared->role].limit, pools[declared->role].what);
    }
    return *count - variable_words(declared);
}

/* Where the SPIR-V's word `index` of a variable is among the interface's. */
static int word_within(const shader_variable *declared, const part *piece, int index) {
    const int size = declared->rows * declared->columns;
    const int inner = index % size;
    if (!piece->is_transposed || declared->columns == 1) {
        return index;
    }
    return index - inner + inner % declared->columns * declared->rows + inner / declared->columns;
}

static const uint32_t *initial_words(lowering *low, const value_id *initial, const part *piece) {
    uint32_t *words = TAKE(low->work, uint32_t, piece->type->words);
    for (int i = 0; i < piece->type->words; i++) {
        const uint32_t word = low->build.list.operations[initial[piece->offset + i]].immediate;
        words[i] = piece->type->scalar == WORD_BOOL ? word != 0 : word;
    }
    return words;
}

static value_id read_word(lowering *low, const shader_variable *declared, int word) {
    if (declared->role == VARIABLE_SAMPLER) {
        return emit_int(&low->build, word);
    }
    const value_id read = declared->role == VARIABLE_UNIFORM
                              ? emit0(&low->build, OP_UNIFORM, (uint32_t)word)
                              : emit_input(low, word, declared->kind == VARYING_FLAT);
    return declared->type == WORD_BOOL ? as_bool(&low->build, read) : read;
}

static linked_variable *link_variable(lowering *low, const declaration *whole, const part *piece) {
    linked_variable added = {.declared = describe(whole, piece), .component = piece->component};
    linked_variable *linked = find_in_vertex_half(low, &added);
    if (linked) {
        linked->declared.kind = added.declared.kind;
        linked->declared.is_centroid = added.declared.is_centroid;
    } else if (whole->role == VARIABLE_VARYING && !whole->is_output) {
        return NULL;
    } else {
        added.declared.first_word = take_words(low, &added.declared);
        APPEND(low->work, low->link->variables, added);
        linked = &low->link->variables.items[low->link->variables.count - 1];
    }
    linked->is_in[low->half] = true;
    if (whole->initial && !whole->is_output && !linked->declared.initial) {
        linked->declared.initial = initial_words(low, whole->initial, piece);
    }
    return linked;
}

static void declare_leaf(lowering *low, declaration *whole, const part *piece) {
    const linked_variable *linked = link_variable(low, whole, piece);
    if (!linked) {
        APPEND(low->work, low->refused_inputs,
               take_text(low->work, "the vertex shader has no output for '%s'", piece->name));
    }
    for (int i = 0; i < piece->type->words; i++) {
        const int place = whole->first + piece->offset + i;
        const shader_variable *declared = linked ? &linked->declared : NULL;
        const int word = declared ? declared->first_word + word_within(declared, piece, i) : 0;
        if (!declared) {
            low->read_only.items[place] = -low->refused_inputs.count;
        } else if (whole->is_output) {
            APPEND(low->work, low->outputs,
                   (output_binding){place, word, NULL, declared->type == WORD_BOOL});
        } else {
            low->read_only.items[place] = read_word(low, declared, word);
        }
    }
    const shader_variable shape = describe(whole, piece);
    whole->location += whole->location < 0 ? 0 : variable_words(&shape) / shape.rows;
}

static void read_qualifiers(lowering *low, uint32_t id, int member, declaration *whole,
                            part *piece) {
    const int location = decoration_value(low, id, member, SpvDecorationLocation);
    whole->location = location < 0 ? whole->location : location;
    piece->built_in = decoration_value(low, id, member, SpvDecorationBuiltIn);
    piece->component = max_int(0, decoration_value(low, id, member, SpvDecorationComponent));
    if (find_decoration(low, id, member, SpvDecorationFlat)) {
        piece->kind = VARYING_FLAT;
    } else if (find_decoration(low, id, member, SpvDecorationNoPerspective)) {
        piece->kind = VARYING_NO_PERSPECTIVE;
    }
    piece->is_centroid |= find_decoration(low, id, member, SpvDecorationCentroid) != NULL;
    /* HLSL's rows are SPIR-V's columns, so this marks a matrix that HLSL stores by columns. */
    piece->is_transposed = low->is_hlsl && find_decoration(low, id, member, SpvDecorationRowMajor);
    if (decoration_value(low, id, member, SpvDecorationIndex) > 0) {
        UNSUPPORTED(low, "dual-source blending");
    }
}

static bool is_block(lowering *low, const data_type *type) {
    if (find_decoration(low, type->source->result, -1, SpvDecorationBufferBlock)) {
        UNSUPPORTED(low, "storage buffers");
    }
    return find_decoration(low, type->source->result, -1, SpvDecorationBlock);
}

static const char *name_of_member(lowering *low, const declaration *whole, const part *outer,
                                  int member) {
    const char *name = member_name(low, outer->type, member);
    if (!name) {
        const int offset =
            decoration_value(low, outer->type->source->result, member, SpvDecorationOffset);
        name = offset < 0 ? take_text(low->work, "location%d", whole->location)
                          : take_text(low->work, "%s.offset%d", outer->name, offset);
        return name;
    }
    const bool is_element = outer->name[strlen(outer->name) - 1] == ']';
    return is_block(low, outer->type) && !is_element
               ? name
               : take_text(low->work, "%s.%s", outer->name, name);
}

static void declare_part(lowering *low, declaration *whole, const part *piece) {
    const data_type *type = piece->type;
    const data_type *inner = type->op == SpvOpTypeArray ? type->element : type;
    const bool is_split = inner->op == SpvOpTypeStruct || inner->op == SpvOpTypeArray ||
                          (inner != type && whole->role == VARIABLE_COLOR);
    if (strlen(piece->name) > MAX_NAME_LENGTH) {
        PAST_LIMIT(low->work, "a name is longer than the limit of %d bytes", MAX_NAME_LENGTH);
    }
    if (piece->built_in >= 0) {
        declare_built_in(low, whole, piece);
    } else if (inner->op == SpvOpTypeImage && whole->role != VARIABLE_UNIFORM) {
        MALFORMED(low, "an image is an input or output");
    } else if (!is_split && inner->op != SpvOpTypeSampler) {
        declare_leaf(low, whole, piece);
    }
    for (int i = 0; is_split && piece->built_in < 0 && i < type->length; i++) {
        part next = *piece;
        next.type = part_of(low, type, (uint32_t)i, &next.offset);
        if (type->members) {
            read_qualifiers(low, type->source->result, i, whole, &next);
            next.name = name_of_member(low, whole, piece, i);
        } else {
            next.name = take_text(low->work, "%s[%d]", piece->name, i);
        }
        declare_part(low, whole, &next);
    }
}

/* HLSL's compilers name an input "input.uv" or "in.var.TEXCOORD0". */
static const char *name_of_global(lowering *low, const instruction *from,
                                  const declaration *whole) {
    const char *name = id_entry(low, from->result)->name;
    const int binding = decoration_value(low, from->result, -1, SpvDecorationBinding);
    if (!name) {
        return binding >= 0 || whole->location < 0
                   ? take_text(low->work, "binding%d", max_int(binding, 0))
                   : take_text(low->work, "location%d", whole->location);
    }
    const char *dot = whole->role == VARIABLE_UNIFORM ? NULL : strrchr(name, '.');
    return dot && dot[1] ? dot + 1 : name;
}

static variable_role role_of(lowering *low, SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassInput:
        return low->half == VERTEX_HALF ? VARIABLE_ATTRIBUTE : VARIABLE_VARYING;
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
        return low->half == VERTEX_HALF ? VARIABLE_VARYING : VARIABLE_COLOR;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
        return VARIABLE_UNIFORM;
    case SpvStorageClassAtomicCounter:
        UNSUPPORTED(low, "atomic counters");
    default:
        UNSUPPORTED(low, "storage buffers and shared memory");
    }
}

/* A module may hold several entry points, each with its own inputs and outputs. */
static bool is_of_entry_point(lowering *low, uint32_t id) {
    for (const instruction *at = low->instructions.items;
         at->op != SpvOpFunctionEnd && at->op != SpvOpVariable; at++) {
        if (at->op == SpvOpEntryPoint && operand(low, at, 1) == low->entry_point) {
            for (int i = 3 + (int)strlen(text_operand(low, at, 2)) / 4; i < at->count; i++) {
                if (at->in[i] == id) {
                    return true;
                }
            }
            spend_effort(&low->build, at->count + (int)(at - low->instructions.items));
            return low->module->lines != NULL;
        }
    }
    return false;
}

void declare_global(lowering *low, const instruction *from) {
    const SpvStorageClass storage = operand(low, from, 0);
    const data_type *type = type_of(low, from->type)->element;
    if (!type || type->words == 0) {
        return;
    }
    if ((storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
        !is_of_entry_point(low, from->result)) {
        return;
    }
    declaration whole = {
        .role = role_of(low, storage),
        .is_output = storage == SpvStorageClassOutput || storage == SpvStorageClassPrivate,
        .location = -1,
        .initial = from->count > 1 ? words_operand(low, from, 1, type->words) : NULL};
    whole.first = whole.is_output ? low->globals.count : low->read_only.count;
    if (whole.first + type->words > MAX_VARIABLE_WORDS) {
        PAST_LIMIT(low->work, "the variables are larger than the limit of %d scalars",
                   MAX_VARIABLE_WORDS);
    }
    if (whole.is_output) {
        MAKE_ROOM(low->work, low->globals, type->words);
        start_variable(low, from, type, low->globals.items + whole.first);
        low->globals.count += type->words;
    }
    for (int i = 0; !whole.is_output && i < type->words; i++) {
        APPEND(low->work, low->read_only, emit_word(&low->build, 0));
    }
    define_variable(low, from, !whole.is_output, whole.first);
    if (storage != SpvStorageClassPrivate) {
        part piece = {.type = type};
        read_qualifiers(low, from->result, -1, &whole, &piece);
        piece.name = name_of_global(low, from, &whole);
        declare_part(low, &whole, &piece);
    }
}
