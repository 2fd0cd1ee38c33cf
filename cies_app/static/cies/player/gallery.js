// The gallery marks the slide that the video is at.

export function followGallery({ root, video, on }) {
  const slides = [...root.querySelectorAll(".gallery > li")];
  if (!slides.length) return;
  on(video, "timeupdate", () => {
    const time = video.currentTime + 0.05;
    for (const slide of slides) {
      const isShown = Number(slide.dataset.from) <= time && time < Number(slide.dataset.until);
      slide.ariaCurrent = isShown ? "true" : null;
    }
  });
}
