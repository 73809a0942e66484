// The dialog that lists the writer's stories.

import { byId, element } from "./dom.js";
import { dateTime, isolate, t } from "./locale.js";
import { deleteStory, listStories, titleOf } from "./stories.js";

/** Shows the stories that have text. It calls open with the one that is picked, and deleted with each that is deleted. */
export function showLibrary(current, { open, deleted }) {
  const row = (story) => {
    const title = element("b", { dir: "auto" }, titleOf(story));
    const pick = element("button", { className: "story", ariaCurrent: story.key === current.key, onclick: () => open(story) }, title, dateTime(story.edited));
    const item = element("li", {}, pick, element("button", { type: "button", className: "quiet", onclick: remove }, t("delete")));
    function remove() {
      if (!confirm(t("confirmDelete", { title: isolate(titleOf(story)) }))) return;
      deleteStory(story);
      item.remove();
      deleted(story);
    }
    return item;
  };
  byId("story-list").replaceChildren(...listStories().filter(titleOf).map(row));
  byId("library").showModal();
}
