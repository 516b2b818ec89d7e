/** The {@code latchkey} command. Its flags and output are its interface; none of its classes is an API. */
@NullMarked
package io.latchkey.cli;

import org.jspecify.annotations.NullMarked;
