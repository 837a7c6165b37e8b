/** The simplified JMS API, as a thin layer over the classic one. */
@NullMarked
package dev.waybill.jms.simplified;

import org.jspecify.annotations.NullMarked;
