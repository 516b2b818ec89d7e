/** Whether a Redis is fit for locks. */
@NullMarked
package io.latchkey.cli.doctor;

import org.jspecify.annotations.NullMarked;
