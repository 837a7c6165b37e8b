/** What applications compile against beyond JMS. */
@NullMarked
package dev.waybill.api;

import org.jspecify.annotations.NullMarked;
