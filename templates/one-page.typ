// What an answer sheet and a marking scheme share: two columns, as large as will fit on one page.
#import "pieces.typ": *

// `blocks` gives the pieces, none of which is split, for a size of text. `sizes` go from large to small.
#let in-columns(front, sizes, blocks) = context {
  let text-width = page.width - 24mm
  let column-width = (text-width - 6mm) / 2
  let room = page.height - 24mm - measure(block(width: text-width, front)).height - 5mm
  let pieces(size) = blocks(size).map(x => block(width: column-width, breakable: false, spacing: 0pt, {
    set text(size)
    x
  }))
  let fits(size) = {
    let (used, count) = (0pt, 1)
    for height in pieces(size).map(x => measure(x).height) {
      if used + height > room { (used, count) = (0pt, count + 1) }
      used += height
    }
    count <= 2
  }
  let (low, high) = (0, sizes.len() - 1)  // by bisection, since each try lays all of it out
  while low < high {
    let middle = calc.quo(low + high, 2)
    if fits(sizes.at(middle)) { high = middle } else { low = middle + 1 }
  }
  block(below: 4mm, width: 100%, front)
  columns(2, gutter: 6mm, pieces(sizes.at(low)).join())
}

#let one-page(exam, what, front, sizes, blocks) = {
  show: house-style
  set document(title: exam.title)
  set page(..page-size(exam.paper), margin: 12mm)
  let title = [
    #if exam.header != "" { block(below: 2mm, text(9pt, fill: faint, exam.header)) }
    #text(13pt, weight: "bold")[#exam.title: #what] #h(1fr)
    #box(stroke: 1pt, inset: 4pt, baseline: 4pt, text(13pt, weight: "bold")[Version #exam.version])
  ]
  in-columns(title + front, sizes, blocks)
}
