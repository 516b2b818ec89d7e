/** What the commands share: options, exit codes and text for terminals. */
@NullMarked
package io.latchkey.cli.common;

import org.jspecify.annotations.NullMarked;
