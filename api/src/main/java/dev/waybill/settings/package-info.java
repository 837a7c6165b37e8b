/** How several modules read their settings. Internal: it is here because all of them see this jar. */
@NullMarked
package dev.waybill.settings;

import org.jspecify.annotations.NullMarked;
