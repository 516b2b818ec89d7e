/** A shop that runs as several instances on one database. {@code scripts/shop} starts two. */
@NullMarked
package io.latchkey.example.shop;

import org.jspecify.annotations.NullMarked;
