// The server answers /next once it has a newer page than ours.
async function follow(version) {
  for (;;) {
    try {
      const reply = await (await fetch(`/next?after=${version}`)).json();
      if (reply.version === version) continue;
      version = reply.version;
      document.title = reply.title;
      document.querySelector("main").innerHTML = reply.content;
      foldProofs();
      showSlide();
    } catch {
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
