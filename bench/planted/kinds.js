// What people get wrong when they carry a shader to another language or engine. Each kind gives
// every way to make its mistake in one line. Some do not compile, and those are dropped later.
import { callsIn } from "./text.js";

/** @typedef {(line: import("./text.js").Line) => string[]} Kind */

const NUMBER = /(?<![\w.])(?:\d+\.\d*|\.\d+)(?![\w.])/g;

/** @param {RegExp} pattern @param {(...groups: string[]) => string[]} texts @returns {Kind} */
function replacing(pattern, texts) {
    return ({ code }) =>
        [...code.matchAll(pattern)].flatMap((found) =>
            texts(...found).map(
                (text) =>
                    code.slice(0, found.index) + text + code.slice(found.index + found[0].length),
            ),
        );
}

/** @param {RegExp} names @param {(inputs: string[], name: string) => string[]} texts @returns {Kind} */
function replacingCalls(names, texts) {
    return ({ code }) =>
        callsIn(code)
            .filter(({ name }) => names.test(name))
            .flatMap(({ name, inputs, replace }) => texts(inputs, name).map(replace));
}

/** Takes a name for another of its group. @param {string[]} groups */
function confusing(...groups) {
    const lists = groups.map((group) => group.split(" "));
    return replacing(/\b\w+\b/g, (name) => lists.filter((list) => list.includes(name)).flat());
}

/** @param {Kind[]} kinds @returns {Kind} */
function anyOf(...kinds) {
    return (line) => kinds.flatMap((kind) => kind(line));
}

/** @param {number} value */
function asFloat(value) {
    const text = String(Number(value.toPrecision(6)));
    return /[.e]/.test(text) ? text : `${text}.0`;
}

/** @param {string} digits */
function otherSwizzles(digits) {
    const set = /[xyzw]/.test(digits) ? "xyz" : "rgb";
    const upAxisChanged = digits.replace(/[yz]/g, (axis) => (axis === "y" ? "z" : "y"));
    return digits.length === 1 ? [...set] : [[...digits].reverse().join(""), upAxisChanged];
}

/** Another variable of the same type, from those declared last. @type {Kind} */
function wrongVariable(line) {
    const declared = [...line.before.matchAll(/\b(float|vec[234]|sampler2D)\s+(\w+)\b(?!\s*\()/g)];
    return replacing(/(?<![.\w]|(?:float|vec[234]) )[a-z_]\w*\b(?!\s*(?:\(|=[^=]))/gi, (name) => {
        const type = declared.findLast((each) => each[2] === name)?.[1];
        const peers = declared.filter((each) => each[1] === type).map((each) => each[2]);
        return peers.slice(Math.max(peers.lastIndexOf(name) - 1, 0)).slice(0, 3);
    })(line);
}

/** Mistakes within one expression. @type {Record<string, Kind>} */
const expression = {
    sign: anyOf(
        replacing(/(?<=[\w)\]]\s*)(?<!\de)[+-](?![+-])/g, (sign) => [sign === "+" ? "-" : "+"]),
        replacing(/(?<=[=(,*]\s*)-(?=[\w(])/g, () => [""]),
    ),
    operator: replacing(/[*/]/g, (operator) => (operator === "*" ? ["/", "+"] : ["*"])),
    constant: replacing(NUMBER, (text) =>
        [0.1, 0.5, 0.8, 1.3, 2, 10].map((factor) => asFloat(Number(text) * factor || factor)),
    ),
    swizzle: replacing(/(?<=[\w)\]]\.)(?:[xyzw]{1,3}|[rgba]{1,3})\b/g, otherSwizzles),
    "swapped-arguments": replacingCalls(
        /^(mix|step|smoothstep|pow|cross|atan|mod|reflect|vec2)$/,
        ([first, second, ...rest], name) =>
            second ? [`${name}(${[second, first, ...rest].join(", ")})`] : [],
    ),
    "dropped-call": replacingCalls(
        /^(normalize|abs|clamp|max|min|fract|floor|round|sqrt|pow|mod)$/,
        ([first]) => [`(${first})`],
    ),
    "dropped-term": replacing(/(?<=[\w)\]])\s*[-+*/]\s*[\w.]+(?=\s*[-+),;])/g, () => [""]),
    "look-alike": anyOf(
        confusing("sin cos", "min max", "floor ceil round trunc", "exp exp2", "log log2"),
        confusing("dFdx dFdy", "sqrt inversesqrt", "PI TAU"),
        replacingCalls(/^mod$/, ([x, y]) => [`((${x}) - (${y}) * trunc((${x}) / (${y})))`]),
    ),
    matrix: anyOf(
        confusing("MODEL_MATRIX MODELVIEW_MATRIX", "VIEW_MATRIX INV_VIEW_MATRIX"),
        confusing("PROJECTION_MATRIX INV_PROJECTION_MATRIX", "modelMatrix modelViewMatrix"),
        replacing(/\b\w+(?:_MATRIX|Matrix)\b(?=\s*\*)/g, (name) => [`transpose(${name})`]),
    ),
};

/** Mistakes in copying a statement, or in a convention. @type {Record<string, Kind>} */
const statement = {
    "wrong-variable": wrongVariable,
    "forgotten-line": replacing(/^\s*[\w.]+\s*[-+*/]?=[^=;]*;\s*$/g, () => [";"]),
    overwritten: replacing(/[-+*/]=/g, () => ["="]),
    "lost-brackets": replacingCalls(/^$/, ([inside]) => (/.[-+]/.test(inside) ? [inside] : [])),
    comparison: anyOf(
        replacing(/(?<![<>])[<>](?![<>])/g, (sign) => [sign === "<" ? ">" : "<"]),
        replacing(/&&|\|\|/g, (joint) => [joint === "&&" ? "||" : "&&"]),
    ),
    "off-by-one": anyOf(
        replacing(/(?<=\bfor\s*\(.*)<(?!=)/g, () => ["<="]),
        replacing(/(?<=\bfor\s*\(\s*int \w+\s*=\s*)0/g, () => ["1"]),
        replacing(/(?<=\w\[)[0-3](?=\])/g, (index) => [String(Number(index) ^ 1)]),
    ),
    "flipped-v": replacingCalls(/^texture(Lod)?$/, ([sampler, place, ...rest], name) => [
        `${name}(${[sampler, `(${place}) * vec2(1.0, -1.0) + vec2(0.0, 1.0)`, ...rest].join(", ")})`,
    ]),
    "decoded-twice": replacingCalls(/^texture(Lod)?$/, (inputs, name) => [
        `pow(${name}(${inputs.join(", ")}), vec4(2.2))`,
    ]),
    degrees: replacingCalls(/^(sin|cos|tan)$/, ([angle], name) => [`${name}(radians(${angle}))`]),
    saturated: replacing(/(?<=^\s*(?:float|vec[234]) \w+\s*=\s*)\S[^;]*(?=;)/g, (value) => [
        `clamp(${value}, 0.0, 1.0)`,
    ]),
    "linear-step": replacingCalls(/^smoothstep$/, ([low, high, x]) => [
        `clamp(((${x}) - (${low})) / ((${high}) - (${low})), 0.0, 1.0)`,
    ]),
};

/** A formula that is remembered wrongly. @type {Record<string, Kind>} */
const formula = {
    "squared-length": replacingCalls(/^length$/, ([v]) => [`dot(${v}, ${v})`]),
    "power-as-product": replacingCalls(/^pow$/, ([x, y]) => [`((${x}) * (${y}))`]),
    "mix-as-sum": replacingCalls(/^mix$/, ([a, b, s]) => [`((${a}) + (${b}) * (${s}))`]),
    "one-sided-clamp": replacingCalls(/^clamp$/, ([x, low, high]) => [
        `max(${x}, ${low})`,
        `min(${x}, ${high})`,
    ]),
    "wave-from-zero": replacingCalls(/^(sin|cos)$/, ([angle], name) => [
        `(0.5 + 0.5 * ${name}(${angle}))`,
    ]),
    "rotated-components": replacingCalls(/^vec3$/, ([x, y, z]) =>
        z ? [`vec3(${y}, ${z}, ${x})`] : [],
    ),
    "kept-as-integer": replacing(/(?<=^\s*float \w+\s*=\s*)\S[^;]*(?=;)/g, (value) => [
        `float(int(${value}))`,
    ]),
    "smoothed-twice": replacingCalls(/^smoothstep$/, (inputs) => [
        `smoothstep(0.0, 1.0, smoothstep(${inputs.join(", ")}))`,
    ]),
};

/** A uniform gives way to a value that was typed in to try it. @type {Kind} */
function hardCoded(line) {
    const uniforms = [...line.before.matchAll(/\buniform\s+float\s+(\w+)\s*[:=;]/g)];
    return replacing(/(?<![.\w]|float )\w+\b(?!\s*\()/g, (name) =>
        uniforms.some((each) => each[1] === name) ? ["0.5", "1.0"] : [],
    )(line);
}

/** A call closes one operand late, or one early. @type {Kind} */
function misplacedBracket(line) {
    const names = /^(sin|cos|abs|fract|floor|sqrt|exp|normalize)$/;
    const late = callsIn(line.code)
        .filter(({ name }) => names.test(name))
        .flatMap(({ name, inputs, replace }) => {
            const [head, tail] = replace("\n").split("\n");
            const operand = tail.match(/^\s*[-+*/]\s*[\w.]+(?=\s*[-+*/),;])/)?.[0];
            if (!operand) return [];
            return [`${head}${name}(${inputs.join(", ")}${operand})${tail.slice(operand.length)}`];
        });
    const early = replacingCalls(names, ([inside], name) => {
        const parts = inside.match(/^(.*[\w)\]])(\s*[-+*/]\s*[\w.]+)$/);
        return parts ? [`${name}(${parts[1]})${parts[2]}`] : [];
    });
    return [...late, ...early(line)];
}

/** Two neighbouring digits change places, or the last ones are left off. @param {string} text */
function miscopied(text) {
    if (text.replace(/^[0.]+|\.|0+$/g, "").length < 2) return [];
    const swapped = [...text.matchAll(/(?=(\d)(\d))/g)].map(
        ({ index, 1: first, 2: second }) =>
            text.slice(0, index) + second + first + text.slice(index + 2),
    );
    return [...swapped, text.replace(/(?<=\.0*[1-9])\d+/, "")]
        .map(Number)
        .filter((value) => value !== Number(text))
        .map((value) => value.toFixed(text.split(".")[1].length || 1));
}

/** Slips in retyping a shader for another engine. @type {Record<string, Kind>} */
const porting = {
    "point-or-direction": replacingCalls(/^vec4$/, (inputs) => {
        const w = inputs[inputs.length - 1];
        if (inputs.length < 2 || !/^[01](\.0*)?$/.test(w)) return [];
        return [`vec4(${[...inputs.slice(0, -1), asFloat(1 - Number(w))].join(", ")})`];
    }),
    "lost-complement": replacing(/(?<=(?:[=(,]|\breturn)\s*)1\.0*\s*-\s*/g, () => [""]),
    "scaled-twice": replacing(/\s*[*/]\s*[a-z_][\w.]*(?=\s*[-+*/),;])/gi, (factor) => [
        factor + factor,
    ]),
    "hard-coded": hardCoded,
    "misplaced-bracket": misplacedBracket,
    "clamped-sampler": replacingCalls(/^texture(Lod)?$/, ([sampler, place, ...rest], name) =>
        place === "SCREEN_UV"
            ? []
            : [`${name}(${[sampler, `clamp(${place}, 0.0, 1.0)`, ...rest].join(", ")})`],
    ),
    "miscopied-digits": replacing(NUMBER, miscopied),
    "needless-normalize": replacing(
        /(?<=^\s*(?:vec[23] \w+\s*|VERTEX\s*[-+])=\s*)(?!normalize|vec.\([0.,\s]*\))\S[^;]*(?=;)/g,
        (value) => [`normalize(${value})`],
    ),
    "lost-condition": anyOf(
        replacingCalls(/^if$/, () => ["if (true)"]),
        replacing(/(?<==\s*)[^=?;\s][^=?;]*\?\s*([^:;]*[^:;\s])\s*:[^;]*(?=;)/g, (_, value) => [
            value,
        ]),
    ),
    "hard-edge": anyOf(
        replacingCalls(/^smoothstep$/, ([low, , x]) => [`step(${low}, ${x})`]),
        replacingCalls(/^mix$/, ([a, b, s]) => [`mix(${a}, ${b}, step(0.5, ${s}))`]),
    ),
};

const DECLARATION = /^(\s*(float|vec[234])\s+\w+\s*=\s*)([^;\s][^;]*);\s*$/;

/** The type that `name` was last declared with. @param {string} name @param {string} before */
function typeOf(name, before) {
    return [...before.matchAll(/\b(float|vec[234])\s+(\w+)\b(?!\s*\()/g)].findLast(
        (each) => each[2] === name,
    )?.[1];
}

/** A declaration is copied from one just above, and only its name is changed. @type {Kind} */
function pastedValue({ code, before }) {
    const own = code.match(DECLARATION);
    return before
        .trimEnd()
        .split("\n")
        .slice(-2)
        .map((text) => text.match(DECLARATION))
        .flatMap((other) => (own && other?.[2] === own[2] ? [`${own[1]}${other[3]};`] : []));
}

/** A block or a function declares anew what it should assign to. @type {Kind} */
function shadowed({ code, before }) {
    const name = code.match(/^\s*(\w+)\s*=[^=]/)?.[1] ?? "";
    const type = typeOf(name, before);
    let block = before;
    while (/\{[^{}]*\}/.test(block)) block = block.replace(/\{[^{}]*\}/g, "");
    const isOwn = typeOf(name, block.slice(block.lastIndexOf("{")));
    const isLocal = typeOf(name, block.slice(block.indexOf("{")));
    return type && isLocal && !isOwn ? [`${type} ${code.trim()}`] : [];
}

/** Leftovers from merging, tuning or tidying a shader. @type {Record<string, Kind>} */
const reworking = {
    "lost-transform": anyOf(
        replacing(/(?:\b(?:mat3|inverse)\(\w+_MATRIX\)|\b\w+_matrix)\s*\*(?!=)\s*/gi, () => [""]),
        replacing(/\s*\*\s*\w+_matrix\b(?=\s*[);])/gi, () => [""]),
    ),
    "unmapped-range": anyOf(
        replacing(/\s*\*\s*(?:2\.0*\s*-\s*1\.0*|0?\.5\s*\+\s*0?\.5)(?=\s*[),;])/g, () => [""]),
        replacing(/\*\s*2\.0*\s*-\s*1\.0*(?=\s*[),;])/g, () => ["* 0.5 + 0.5"]),
        replacing(/\*\s*0?\.5\s*\+\s*0?\.5(?=\s*[),;])/g, () => ["* 2.0 - 1.0"]),
    ),
    "repeated-line": replacing(
        /^\s*([\w.]+)\s*(?:[-+*/]=|=(?=[^;]*(?<![\w.])\1\b))[^=;]*;\s*$/g,
        (text) => [`${text.trimEnd()} ${text.trim()}`],
    ),
    "debug-value": ({ code }) => {
        const [, head, type, value = ""] = code.match(DECLARATION) ?? [];
        if (!/\b(?!vec\d)[a-z_]/i.test(value)) return [];
        return ["0.5", "1.0"].map((x) => `${head}${type === "float" ? x : `${type}(${x})`};`);
    },
    "pasted-value": pastedValue,
    "one-channel": (line) => {
        const colour = line.code.match(/^(\s*(?:ALBEDO|EMISSION)\s*[+*]?=\s*)([^;]+);\s*$/);
        const vectors = replacing(
            /(?<![\w.])(?:\w+|texture\([^()]*\))\.(?:rgb|xyz)\b(?!\s*[-+*/]?=)/g,
            (value) => [`vec3(${value.slice(0, -2)})`],
        );
        return [...vectors(line), ...(colour ? [`${colour[1]}vec3((${colour[2]}).r);`] : [])];
    },
    "looped-time": replacing(/\bTIME\b/g, () => ["fract(TIME)", "mod(TIME, TAU)"]),
    "needless-guard": anyOf(
        replacingCalls(/^(dot|sin|cos)$/, (inputs, name) => [`abs(${name}(${inputs.join(", ")}))`]),
        replacing(/(?<=\/\s*)[a-z_][\w.]*(?=\s*[-+*/),;])/gi, (divisor) => [
            `max(${divisor}, 1.0)`,
            `(${divisor} + 0.1)`,
        ]),
    ),
    shadowed,
    "changed-blend": anyOf(
        replacingCalls(/^mix$/, ([a, b, s]) => [
            `mix(${a}, (${a}) * (${b}), ${s})`,
            `(((${a}) + (${b})) * 0.5)`,
        ]),
        replacing(/^(\s*)([\w.]+)\s*\+=\s*([^;]+);/g, (_, indent, sum, term) => [
            `${indent}${sum} = max(${sum}, ${term});`,
        ]),
    ),
};

export const families = { expression, statement, formula, porting, reworking };
