/* Each allocation of the loader fails in turn. The result is then "out of memory" or, where the
 * memory was not essential, the same as if nothing had failed. */
#include "api/failing_memory.h"
#include "scene/scenes.h"

#include <jansson.h>

/* Leaves a summary of what it made in `outcome`. */
typedef tide_status work(tide_context *context, uint64_t *outcome);

static void fail_allocations(work *attempt, long step) {
    tide_context *context = create_context();
    assert_ok(context, tide_context_set_threads(context, 1));
    uint64_t expected = 0;
    allocations = 0;
    assert_ok(context, attempt(context, &expected));
    const long count = allocations;
    long refusals = 0;
    for (long turn = 1; turn <= count; turn += step) {
        uint64_t outcome = 0;
        allocations = 0;
        failing_allocation = turn;
        const tide_status status = attempt(context, &outcome);
        failing_allocation = 0;
        if (status == TIDE_OK ? outcome != expected : status != TIDE_ERROR_MEMORY) {
            fail_msg("allocation %ld: status %d, %s", turn, (int)status,
                     tide_context_error(context));
        }
        refusals += status != TIDE_OK;
    }
    print_message("%ld allocations, of which every %ld failed: %ld refusals\n", count, step,
                  refusals);
    assert_true(refusals > count / step / 2);
    tide_context_free(context);
}

static tide_status load_every_key(tide_context *context, uint64_t *outcome) {
    tide_scene *world = NULL;
    const tide_status status = tide_scene_load(context, EVERY_KEY, &world);
    *outcome = world ? hash_assets(world) : 0;
    tide_scene_free(world);
    return status;
}

static tide_status build_copy_and_edit(tide_context *context, uint64_t *outcome) {
    static const float numbers[12] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    static const char text[] =
        "{\"camera\": {\"position\": [0, 1, 2], \"target\": [0, 0, 0]}, \"objects\": [{\"name\": "
        "\"sea\", \"stage\": \"gerstner_ocean\", \"mesh\": \"a\", \"instances\": \"a\", "
        "\"params\": "
        "{\"foam_noise\": \"a\", \"waves\": []}}]}";
    tide_assets *assets = tide_assets_create();
    tide_scene *world = NULL;
    tide_scene *copy = NULL;
    tide_status status = assets ? TIDE_OK : TIDE_ERROR_MEMORY;
#define THEN(call) status = status == TIDE_OK ? (call) : status
    THEN(tide_assets_add_mesh(context, assets, "a", 3, numbers, NULL, NULL, 0, NULL));
    THEN(tide_assets_add_texture(context, assets, "a", 2, 2, 3, 8, numbers));
    THEN(tide_assets_add_instances(context, assets, "a", 1, numbers));
    THEN(tide_scene_parse(context, text, assets, "tests/data/every-key", &world));
    THEN(tide_scene_copy(context, world, &copy));
    THEN(tide_scene_set(context, copy, "sea.transform.position", "1,.5,3"));
    THEN(tide_scene_set(context, copy, "sea.mesh", "nested.glb"));
    *outcome = status == TIDE_OK ? hash_bytes(hash_assets(copy), copy->source->document,
                                              strlen(copy->source->document))
                                 : 0;
    tide_scene_free(copy);
    tide_scene_free(world);
    tide_assets_free(assets);
    return status;
}

/* The scene is loaded once, since an edit compiles nothing. */
static const tide_scene *with_shaders;

static tide_status edit_shaders(tide_context *context, uint64_t *outcome) {
    tide_scene *copy = NULL;
    tide_status status = tide_scene_copy(context, with_shaders, &copy);
    THEN(tide_scene_set(context, copy, "tiles.lights[0].color[1]", "2"));
    THEN(tide_scene_set(context, copy, "tiles.shader.cull", "front"));
    *outcome = status == TIDE_OK ? hash_bytes(hash_assets(copy), copy->source->document,
                                              strlen(copy->source->document))
                                 : 0;
    tide_scene_free(copy);
    return status;
}

static tide_status describe_all(tide_context *context, uint64_t *outcome) {
    char *texts[3] = {0};
    tide_status status = tide_scene_starter(context, "grass", &texts[0]);
    THEN(tide_stage_describe(context, NULL, &texts[1]));
    THEN(tide_scene_schema(context, &texts[2]));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *outcome = texts[i] ? hash_bytes(*outcome, texts[i], strlen(texts[i])) : 0;
        tide_text_free(texts[i]);
    }
    return status;
}

static void each_of_our_allocations(void **state) {
    (void)state;
    fail_allocations(load_every_key, 1);
    fail_allocations(build_copy_and_edit, 1);
    fail_allocations(edit_shaders, 1);
    fail_allocations(describe_all, 1);
}

/* Jansson does not survive a failure to double its lexer's buffer. json_parse makes sure of that
 * memory first, which limits_test.sh tries under real caps. */
static void *allocate_for_jansson(size_t size) {
    const bool may_be_the_buffer = size >= 32 && (size & (size - 1)) == 0;
    return may_be_the_buffer ? real_malloc(size) : counted_malloc(size);
}

static void janssons_allocations(void **state) {
    (void)state;
    json_set_alloc_funcs(allocate_for_jansson, free);
    fail_allocations(build_copy_and_edit, 3);
    fail_allocations(edit_shaders, 3);
    fail_allocations(describe_all, 499);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_of_our_allocations),
                                       cmocka_unit_test(janssons_allocations)};
    tide_scene *loaded = scene_from_file("tests/scene/shaders/everything.json");
    with_shaders = loaded;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scene_free(loaded);
    return failures;
}
