/** A command under a lock. */
@NullMarked
package io.latchkey.cli.run;

import org.jspecify.annotations.NullMarked;
