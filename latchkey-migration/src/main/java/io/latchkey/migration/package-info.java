/** Bridges to older lock formats, so that old and new instances exclude each other during a rolling deploy. */
@NullMarked
package io.latchkey.migration;

import org.jspecify.annotations.NullMarked;
