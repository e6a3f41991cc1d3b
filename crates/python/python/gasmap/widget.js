// The report's frame in a notebook. The page posts each selection to its parent.

/** @typedef {{ get(key: string): any, set(key: string, value: unknown): void, save_changes(): void }} Model */

export default {
  /** @param {{ model: Model, el: HTMLElement }} widget */
  render({ model, el }) {
    const frame = document.createElement("iframe");
    frame.title = "gasmap report";
    frame.setAttribute("sandbox", model.get("sandbox"));
    frame.style.cssText = `width: 100%; height: ${model.get("height")}px; border: 0`;
    frame.srcdoc = model.get("html");
    /** @param {MessageEvent} event */
    const listen = ({ source, data }) => {
      if (source !== frame.contentWindow || !data?.gasmapSelection) return;
      model.set("rows", new DataView(data.gasmapSelection.buffer));
      model.save_changes();
    };
    addEventListener("message", listen);
    el.append(frame);
    return () => removeEventListener("message", listen);
  },
};
