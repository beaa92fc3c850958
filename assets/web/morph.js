// Make the page match new HTML while touching only what differs, so that focus and charts survive.
const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

export function morph(parent, wanted) {
  const fresh = [...wanted.childNodes];
  fresh.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(node);
    else if (keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (old.nodeType === Node.TEXT_NODE) old.data === node.data || (old.data = node.data);
    else if (!old.isEqualNode(node)) update(old, node);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove();
}

function update(old, node) {
  if (old.dataset?.figure) return old.setAttribute("aria-label", node.getAttribute("aria-label"));
  if (old.nodeName === "DETAILS") node.open = old.open; // the reader opens and closes these
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morph(old, node);
}
