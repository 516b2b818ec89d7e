/** An application that uses the installed jars. */
@NullMarked
package io.latchkey.example.boot;

import org.jspecify.annotations.NullMarked;
