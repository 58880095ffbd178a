// Text is only ever set as text, never as markup.
export function element(tag, className, properties = {}, children = []) {
  const node = Object.assign(document.createElement(tag), { className }, properties);
  node.append(...children);
  return node;
}

// Resolves once a script or style sheet beside this file has loaded.
export function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(element(tag, "", { ...properties, onload, onerror }));
  });
}

export const beside = (name) => new URL(name, import.meta.url).href;
