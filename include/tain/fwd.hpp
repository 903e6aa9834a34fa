// Declares Tain's classes without defining them, for a header that only passes them by pointer or reference.
#pragma once

// NOLINTBEGIN(bugprone-forward-declaration-namespace): a game may have a Console or a Module of its own
namespace tain {

// <tain/tain.hpp>
class Base;
class Contexts;
class Enumerator;
class Error;
class Function;
class LoadReport;
class Object;
class Parameter;
class Property;
class Registry;
class Tree;
class Type;
class Value;
class View;
struct LoadOptions;
struct SaveOptions;

// <tain/ref.hpp> and <tain/heap.hpp>
template <class T>
class Ref;
template <class T>
class RefList;
template <class T>
class Root;
template <class T>
class Weak;
class Heap;
struct AssetFinder;

// <tain/scene.hpp> and <tain/edit.hpp>
class Console;
class History;
class Patch;
class Prefabs;
class Transaction;

// <tain/module.hpp> and <tain/check.hpp>
class CheckReport;
class Module;
class ReloadReport;

namespace net {
class Client;
class Server;
}  // namespace net

}  // namespace tain
// NOLINTEND(bugprone-forward-declaration-namespace)
