#let grey = rgb("#5a6068")
#let blue = rgb("#0b5cad")
#let roles = (keyword: blue, comment: grey, string: rgb("#8a4b00"), number: rgb("#7a2f8f"))
#let truths = ("true": rgb("#055c39"), "false": rgb("#8a3a00"), unknown: grey)
#let asides = (exercise: rgb("#0072b2"), solution: rgb("#e69f00"), instructor: rgb("#e69f00"))

#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.78em, ligatures: false, body)
#let tint(role, body) = text(fill: roles.at(role), body)
#let listing(body) = block(
  width: 100%, inset: 6pt, radius: 2pt, spacing: 0.6em, fill: rgb("#f3f4f6"),
  par(justify: false, leading: 0.5em, mono(body)),
)
#let remark(body) = text(size: 0.88em, fill: grey, body)
#let result(body) = block(inset: (left: 6pt), spacing: 0.6em, { set par(justify: false); body })
#let badge(truth) = text(size: 0.9em, weight: "bold", fill: truths.at(truth), truth)
#let aside(kind, title, body) = block(
  width: 100%, inset: (left: 9pt, y: 4pt), stroke: (left: 2pt + asides.at(kind, default: grey)),
  block(sticky: true, below: 0.7em, strong(title)) + body,
)
#let proof(title, ..steps) = block(inset: (left: 6pt), spacing: 0.6em, {
  set text(size: 0.92em)
  set par(justify: false)
  block(sticky: true, below: 0.6em, emph(title))
  set block(spacing: 0.55em)
  for step in steps.pos() { block(inset: (left: 1em), step) }
})
#let formula(path, width, depth, alt) = box(
  baseline: depth * 1em, image(path, width: width * 1em, alt: alt),
)
// At its own size, or smaller where the page is.
#let fitted(path, alt, zoom: 1) = layout(room => {
  let size = measure(image(path))
  let factor = calc.min(zoom, room.width / size.width, 0.85 * room.height / size.height)
  align(center, image(path, width: size.width * factor, alt: alt))
})

#let notes(title, shown, byline, slides, body) = {
  set document(title: title, date: none)
  set page(paper: if slides { "presentation-16-9" } else { "a4" }, numbering: "1")
  set page(margin: if slides { (x: 1.8cm, y: 1.2cm) } else { 2.4cm })
  set text(font: "Libertinus Serif", size: if slides { 18pt } else { 11pt })
  set par(justify: not slides)
  set table(stroke: (_, row) => (bottom: if row == 0 { 0.7pt } else { 0.3pt + luma(200) }))
  show heading: set block(below: 0.9em)
  show link: set text(fill: blue)
  let head = text(size: 1.8em, weight: "bold", shown) + if byline != "" { parbreak() + byline }
  if slides { align(center + horizon, head) } else { block(below: 1.6em, head) }
  body
}
