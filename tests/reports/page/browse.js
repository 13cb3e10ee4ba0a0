// Works the reports that page_test.sh has left in the current folder, as a person would.
// $CHROMIUM and $FIREFOX name the browsers, if they are not chromium and firefox-esr on the PATH.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { describe, after, before, test } from "node:test";
import puppeteer from "puppeteer-core";
import * as controls from "./controls.js";
import * as pixels from "./pixels.js";
import { Reader } from "./reader.js";

/** @param {string} name */
const locate = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

/** @type {Record<string, () => import("puppeteer-core").LaunchOptions>} */
const BROWSERS = {
    Chromium: () => ({
        executablePath: locate(process.env.CHROMIUM ?? "chromium"),
        args: [
            "--disable-gpu",
            "--disable-quic",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            // Chromium cannot use its sandbox as root.
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ],
    }),
    Firefox: () => ({
        browser: "firefox",
        executablePath: locate(process.env.FIREFOX ?? "firefox-esr"),
    }),
};

for (const [name, options] of Object.entries(BROWSERS)) {
    describe(name, () => {
        /** @type {import("puppeteer-core").Browser} */
        let browser;
        /** @type {Reader} */
        let reader;
        before(async () => {
            browser = await puppeteer.launch({ ...options(), timeout: 120_000 });
            reader = new Reader(await browser.newPage());
        });
        after(() => browser?.close());
        for (const [title, work] of Object.entries({ ...pixels, ...controls })) {
            test(title, async () => {
                await work(reader);
                reader.expectNoErrors();
            });
        }
    });
}
