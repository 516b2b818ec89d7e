/** The flash sale. */
@NullMarked
package io.latchkey.cli.demo;

import org.jspecify.annotations.NullMarked;
