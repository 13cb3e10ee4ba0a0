/* What a search has learned of a mistake that it cannot name. */
#ifndef CHECK_DIAGNOSIS_CLUES_H
#define CHECK_DIAGNOSIS_CLUES_H

#include "check/diagnosis/edit_search.h"

enum { MOST_SUSPECT_LINES = 5, MOST_NEAR_LINES = MAX_NAMED_LINES - MOST_SUSPECT_LINES };

typedef struct {
    text words; /* clauses, each after "; " */
    /* The lines of the nearest edits, and those that only the wrong pixels depend on. */
    named_line lines[MAX_NAMED_LINES];
    int line_count;
    bool is_line_known; /* the first is the cause, or else one of the others is */
} clue_list;

/* `box` is around the wrong pixels. */
void gather_clues(const edit_search *edits, pixel_region box, clue_list *clues);
/* For a failure that has no cause. `flags` are the report's. */
void conclude_from_clues(const clue_list *clues, unsigned flags, finding *found);
void clue_list_free(clue_list *clues);

#endif
