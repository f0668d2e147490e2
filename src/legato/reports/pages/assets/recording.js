// A recording's page, whose sound is in its own <audio> elements. It follows sound.js and result.js.

const players = [...document.querySelectorAll(".passage audio")];
const decoded = new Map();

setUpResult([document.body], (words, element, passage) => {
  const audio = passage.querySelector("audio");
  if (!audio) return;
  for (const player of players) player.pause();
  if (!decoded.has(audio)) decoded.set(audio, decodeBase64(audio.src.split(",")[1]));
  play(decoded.get(audio).then((buffer) => clipOf(buffer, words, element, passage.dataset.start)));
});

for (const element of document.querySelectorAll(".hear[data-sound]")) {
  element.addEventListener("click", () => {
    for (const player of players) player.pause();
    play(decodeBase64(element.dataset.sound).then((buffer) => ({ buffer, element })));
  });
}

for (const audio of players) {
  const passage = audio.closest(".passage");
  const words = [...passage.querySelectorAll("button.word")];
  const follow = () => {
    const time = audio.currentTime + Number(passage.dataset.start);
    for (const word of words) {
      word.classList.toggle("playing", !audio.paused && word.dataset.start <= time && time < word.dataset.end);
    }
    if (!audio.paused) requestAnimationFrame(follow);
  };
  audio.addEventListener("play", () => {
    silence();
    for (const other of players) if (other !== audio) other.pause();
    follow();
  });
}
