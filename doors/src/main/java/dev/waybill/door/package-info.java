/** What the doors have in common. */
@NullMarked
package dev.waybill.door;

import org.jspecify.annotations.NullMarked;
