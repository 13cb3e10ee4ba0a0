// Finding and making elements.

/**
 * @template {Element} Type
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Type} type
 */
export function find(root, selector, type) {
    const found = root.querySelector(selector);
    if (!(found instanceof type)) {
        throw new Error(`the page has no ${selector}`);
    }
    return found;
}

/**
 * @template {Element} Type
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Type} type
 * @returns {Type[]}
 */
export function findAll(root, selector, type) {
    return [...root.querySelectorAll(selector)].flatMap((one) =>
        one instanceof type ? [one] : [],
    );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    element.append(...children);
    return element;
}

/** @param {string} id of a template that holds one element */
export function fromTemplate(id) {
    const { content } = find(document, `#${id}`, HTMLTemplateElement);
    return document.importNode(find(content, "*", HTMLElement), true);
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Shows which of a group's buttons is the chosen one.
 * @param {Element} group
 * @param {string} value
 */
export function press(group, value) {
    for (const button of findAll(group, "button", HTMLButtonElement)) {
        button.setAttribute("aria-pressed", String(button.value === value));
    }
}
