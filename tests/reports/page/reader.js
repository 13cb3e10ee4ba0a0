// What a person can do with a page, and see on it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export class Reader {
    /** @type {unknown[]} */
    #errors = [];

    /** @param {import("puppeteer-core").Page} page */
    constructor(page) {
        this.page = page;
        page.setDefaultTimeout(120_000);
        page.on("pageerror", (error) => this.#errors.push(error));
    }

    expectNoErrors() {
        assert.deepEqual(this.#errors.splice(0), []);
    }

    /**
     * @param {string} name
     * @returns the same run's JSON report
     */
    async open(name, { width = 1366, until = ".loupes canvas" } = {}) {
        await this.page.setViewport({ width, height: 768 });
        await this.page.goto(pathToFileURL(`${name}.html`).href);
        await this.page.waitForSelector(until);
        return JSON.parse(readFileSync(`${name}.json`, "utf8"));
    }

    /**
     * The words of each such element that can be seen, once the page has been drawn.
     * @param {string} selector
     */
    texts(selector) {
        return this.page.$$eval(selector, async (found) => {
            await new Promise(requestAnimationFrame);
            return found
                .filter((one) => one.checkVisibility())
                .map((one) => String(one.textContent).replace(/\s+/g, " ").trim());
        });
    }

    /** @param {string} selector */
    async text(selector) {
        return (await this.texts(selector)).join(" | ");
    }

    held() {
        return this.page.$$eval(".position input", (found) => found.map((i) => i.valueAsNumber));
    }

    /** @param {string} selector */
    box(selector) {
        return this.page.$eval(selector, (one) => one.getBoundingClientRect().toJSON());
    }

    /** A digest of the stage's picture, and how many of its pixels have the colour of an error. */
    stage() {
        return this.page.$eval(".stage canvas", async (canvas) => {
            await new Promise(requestAnimationFrame);
            const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
            const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
            let [digest, hot] = [0, 0];
            for (const pixel of new Int32Array(data.buffer)) {
                digest = (Math.imul(digest, 31) + pixel) | 0;
                hot += Number((pixel & 0xff00ff) === 0x1a00ff);
            }
            return { digest, hot };
        });
    }
}
