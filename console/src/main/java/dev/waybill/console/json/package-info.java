/** JSON in and out. */
@NullMarked
package dev.waybill.console.json;

import org.jspecify.annotations.NullMarked;
