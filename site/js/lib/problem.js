/** Something that went wrong, in words for the reader. */
export class Problem extends Error {
  /**
   * @param {string} message
   * @param {boolean} retry whether the same request could succeed later
   */
  constructor(message, retry = false) {
    super(message);
    this.retry = retry;
  }
}
