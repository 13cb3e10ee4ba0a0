// What may become of a pixel, as results.c lists it.
import { find, findAll } from "./dom.js";

const resultTable = find(document, "#results", HTMLTemplateElement).content;

/** A result's `kind` is "same", "excused", "ignored" or "wrong". The wrong ones come last. */
export const RESULTS = findAll(resultTable, "p", HTMLElement).map(({ dataset, textContent }) => ({
    kind: dataset.kind ?? "",
    color: dataset.color ?? "",
    label: dataset.label ?? "",
    sentence: textContent,
}));

export const SAME = RESULTS.findIndex(({ kind }) => kind === "same");
export const FIRST_WRONG = RESULTS.findIndex(({ kind }) => kind === "wrong");
