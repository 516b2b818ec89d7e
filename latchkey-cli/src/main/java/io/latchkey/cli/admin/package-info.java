/** The commands that look at a namespace or change it. */
@NullMarked
package io.latchkey.cli.admin;

import org.jspecify.annotations.NullMarked;
