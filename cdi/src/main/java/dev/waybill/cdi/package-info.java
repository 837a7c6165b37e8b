/** What the adapter adds to each application. Every application of the server runs this, so it holds none of their classes. */
@NullMarked
package dev.waybill.cdi;

import org.jspecify.annotations.NullMarked;
