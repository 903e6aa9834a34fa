// The core: tables, access by path, calls, objects, the registry and the text format.
#pragma once

#include <tain/annotations.hpp>
#include <tain/io/text.hpp>
#include <tain/markers.hpp>
#include <tain/object/cast.hpp>
#include <tain/object/object.hpp>
#include <tain/object/registry.hpp>
#include <tain/type/adapter.hpp>
#include <tain/type/type_of.hpp>
#include <tain/value/access.hpp>
#include <tain/value/call.hpp>
#include <tain/value/clone.hpp>
#include <tain/value/compare.hpp>
#include <tain/value/show.hpp>
