/** Services that {@code waybill serve} adds to Payara Micro, which finds them by {@code META-INF/hk2-locator}. */
@NullMarked
package dev.waybill.micro;

import org.jspecify.annotations.NullMarked;
