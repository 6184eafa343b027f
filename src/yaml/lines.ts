/** Gives the line, from 1, of an offset in `text`. The text is scanned on first use. */
export function lineFinder(text: string): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length);
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (breaks[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
