/** The simulated hosts and the made-up members. They exist only with {@code waybill.demo=true}. */
@NullMarked
package dev.waybill.insurance.demo;

import org.jspecify.annotations.NullMarked;
