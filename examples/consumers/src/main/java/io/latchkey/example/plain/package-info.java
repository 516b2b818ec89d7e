/** An application that uses the installed jars. */
@NullMarked
package io.latchkey.example.plain;

import org.jspecify.annotations.NullMarked;
