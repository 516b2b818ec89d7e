/** How the SETNX lock recipes fail, and what Latchkey does in the same situations. */
@NullMarked
package io.latchkey.examples.legacy;

import org.jspecify.annotations.NullMarked;
