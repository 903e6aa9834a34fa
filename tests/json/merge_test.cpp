// Merging texts that need no types to be judged: values, lists, form, comments and limits.

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <tain/json.hpp>

#include "support/commented.hpp"
#include "support/outcome.hpp"

namespace json_merge_test {

using outcome::fails;
using tain::ErrorCode;
using tain::json::merge;

/// The cases have single quotes, which are easier to read here.
std::string as_json(std::string text) {
  for (char& c : text) c = c == '\'' ? '"' : c;
  return text;
}

/// The text, and after it the path of each conflict.
std::string merged(const std::string& base, const std::string& ours, const std::string& theirs) {
  const auto result = merge(as_json(base), as_json(ours), as_json(theirs));
  if (!result) return result.error().message();
  std::string text = result->text;
  for (const tain::json::Conflict& conflict : result->conflicts) text += " !" + conflict.path;
  for (char& c : text) c = c == '"' ? '\'' : c;
  return text;
}

struct Case {
  const char *base, *ours, *theirs, *result;
};

void expect_all(std::initializer_list<Case> cases) {
  for (const auto& [base, ours, theirs, result] : cases)
    EXPECT_EQ(merged(base, ours, theirs), result) << base << "\n" << ours << "\n" << theirs;
}

TEST(JsonMerge, MergesObjectsByMember) {
  expect_all({
      {"{'a':1,'b':{'x':1,'y':1}}", "{'a':2,'b':{'x':2,'y':1}}", "{'a':2,'b':{'x':1,'y':3}}",
       "{'a':2,'b':{'x':2,'y':3}}"},
      {"{'a':1,'b':1}", "{'a':2,'b':1}", "{'a':3,'b':4}", "{'a':2,'b':4} !a"},
      {"{'a':1,'b':1,'c':1}", "{'b':1,'c':1}", "{'a':1,'b':1}", "{'b':1}"},
      {"{'a':1,'b':1,'c':1}", "{'b':2,'c':1}", "{'a':2,'c':1}", "{'b':2,'c':1} !a !b"},
      {"{'a':1,'z':1}", "{'a':1,'n':1,'z':1}", "{'a':1,'m':1,'z':1}", "{'a':1,'m':1,'n':1,'z':1}"},
      {"{'1':0,'2':0}", "{'1':0,'2':0,'10':0}", "{'1':0,'2':0,'9':0}", "{'1':0,'2':0,'9':0,'10':0}"},
      {"{'a b':1,'c':1}", "{'c':1,'a b':2}", "{'a b':3,'c':2}", "{'c':2,'a b':2} !['a b']"},
      {"{'$type':'T','hp':1}", "{'$type':'T','hp':2}", "{'$type':'T','HP':1}", "{'$type':'T','hp':2}"},
      {"{'hp':1,'x':0}", "{'hp':2,'x':0}", "{'health':1,'x':5}", "{'hp':2,'x':5} !hp !health"},
      {"", "{'a':1,'b':1}", "{'a':1,'b':2,'c':1}", "{'a':1,'b':1,'c':1} !b"},
      {"1", "2", "3", "2 !"},
  });
}

TEST(JsonMerge, MergesListsByElement) {
  expect_all({
      {"[1]", "[1,3]", "[1,2]", "[1,3,2]"},
      {"[1]", "[1,2]", "[1,2,3]", "[1,2,3]"},
      {"[1,1]", "[1,1,1,1]", "[1,1,1,2]", "[1,1,1,1,2]"},
      {"['a','b','c']", "['x','a','b']", "['b','c','y']", "['x','b','y']"},
      {"['a','b','c']", "['c','a','b']", "['a','x','b','c']", "['c','a','x','b']"},
      {"['a','b','c','d']", "['a','b','d','c']", "['b','a','c','d']", "['b','a','d','c']"},
      {"[0,0,0]", "[1,0,0]", "[0,0,2]", "[1,0,2]"},
      {"[1,2,3]", "[2,3,7]", "[1,2,9]", "[2,3,7] ![2]"},
      {"[{'n':'a','c':1},{'n':'b','c':1}]", "[{'n':'x','c':1},{'n':'b','c':1},{'n':'a','c':1}]",
       "[{'n':'a','c':5},{'n':'b','c':1}]", "[{'n':'x','c':1},{'n':'b','c':1},{'n':'a','c':5}]"},
      {"[{'n':'a','c':1,'w':1}]", "[{'n':'x','c':1,'w':1},{'n':'a','c':1,'w':2}]", "[{'n':'a','c':5,'w':1}]",
       "[{'n':'x','c':1,'w':1},{'n':'a','c':5,'w':2}]"},
      {"[{'n':'a','c':1},{'n':'b','c':1}]", "[{'n':'b','c':1}]", "[{'n':'a','c':5},{'n':'b','c':1}]",
       "[{'n':'b','c':1}] ![0]"},
      // With `omit_defaults`, an empty list is left out.
      {"{'$type':'T'}", "{'$type':'T','l':['a']}", "{'$type':'T','l':['b']}", "{'$type':'T','l':['a','b']}"},
      {"{'$type':'T','l':['a']}", "{'$type':'T'}", "{'$type':'T','l':['a','b']}", "{'$type':'T','l':['b']}"},
      {"{'$type':'T','l':['a','b']}", "{'$type':'T','l':['a']}", "{'$type':'T'}", "{'$type':'T'}"},
      {"{}", "{'at':[1,0,0]}", "{'at':[0,2,0]}", "{'at':[1,0,0]} !at"},
  });
}

TEST(JsonMerge, KeepsTheSizeAndThePlacesOfWhatMayBeAnArray) {
  expect_all({
      {"['x',1,2]", "['x',2,3]", "['y',1,5]", "['y',2,3] ![2]"},
      {"['a',null,null]", "[null,null,'b']", "['a','c',null]", "[null,'c','b']"},
      {"['a','','']", "['','','b']", "['a','c','']", "['','c','b']"},
      {"[{'$ref':'a'},null]", "[null,{'$ref':'b'}]", "[null,{'$ref':'c'}]", "[null,{'$ref':'b'}] ![1]"},
      {"[{'n':'a'},{'n':'b'}]", "[{'n':'b'},{'n':'c'}]", "[{'n':'b'},{'n':'d'}]", "[{'n':'b'},{'n':'c'}] !"},
      {"[{'$ref':'a'},{'$ref':'b'}]", "[{'$ref':'b'},{'$ref':'c'}]", "[{'$ref':'b'},{'$ref':'d'}]",
       "[{'$ref':'b'},{'$ref':'c'},{'$ref':'d'}]"},
  });
}

TEST(JsonMerge, BringsBackNothingThatASideHasErasedFromADefault) {
  expect_all({
      {"{}", "{'l':[1,2,3,4]}", "{'l':[1,3]}", "{'l':[1,2,3,4]} !l"},
      {"{}", "{'l':[]}", "{'l':['a','b']}", "{'l':[]} !l"},
      {"{}", "{'m':{'a':1,'b':1,'c':1}}", "{'m':{'a':1}}", "{'m':{'a':1,'b':1,'c':1}} !m"},
      {"{}", "{'l':[]}", "{'l':[{'$ref':'a'}]}", "{'l':[{'$ref':'a'}]}"},
      {"", "{'l':['a','b']}", "{'l':['a','c','d']}", "{'l':['a','b','c','d']}"},
  });
}

TEST(JsonMerge, GivesNothingThatASetMapOrVariantWouldRefuse) {
  expect_all({
      {"['b']", "['a','b','c']", "['a','b','d']", "['a','b','c','d']"},
      {"['b']", "['x','b']", "['b','x']", "['x','b'] ![0]"},
      {"[2,5]", "[3,5]", "[2,3]", "[3,5] ![1]"},
      {"['a','b']", "['a','c']", "['a','b','c']", "['a','c'] ![2]"},
      {"[]", "[{'key':[1],'value':1}]", "[{'key':[1],'value':2},{'key':[2],'value':2}]",
       "[{'key':[1],'value':1},{'key':[2],'value':2}] ![0].value"},
      {"{'i32':1}", "{'f32':1}", "{'string':'a'}", "{'f32':1} !"},
      {"{'i32':1}", "{'i32':2}", "{'string':'a'}", "{'i32':2} !"},
      {"{}", "{'v':{'Box':{}}}", "{'v':{'Ball':{}}}", "{'v':{'Box':{}}} !v"},
      {"{}", "{'at':{'y':1}}", "{'at':{'x':2}}", "{'at':{'x':2,'y':1}}"},
      {"{'$type':'A','x':1}", "{'$type':'A','x':2}", "{'$type':'B','x':1}", "{'$type':'A','x':2} !"},
      {"{'$version':1,'x':1,'y':1}", "{'$version':1,'x':1,'y':2}", "{'$version':2,'x':100,'y':1}",
       "{'$version':1,'x':1,'y':2} !"},
      {"{'x':1,'y':1}", "{'$version':2,'x':100,'y':2}", "{'$version':2,'x':100,'y':1,'z':3}",
       "{'$version':2,'x':100,'y':2,'z':3}"},
  });
}

TEST(JsonMerge, AConflictHasEachSide) {
  const auto result = merge(R"({"a": [1], "b": 0})", R"({"a": "é", "b": 0})", R"({"b": 1e999})").value();
  ASSERT_EQ(result.conflicts.size(), 1U);
  const tain::json::Conflict& conflict = result.conflicts[0];
  EXPECT_EQ(conflict.base.items()[0].as<int>(), 1);
  EXPECT_EQ(conflict.ours.as<std::string>(), "é");
  EXPECT_EQ(conflict.theirs.kind(), tain::TreeKind::null);
  EXPECT_EQ(
      conflict.to_string(),
      "a: theirs has removed it, and ours has changed it\n  base:   [1]\n  ours:   \"é\"\n  theirs: null");
}

TEST(JsonMerge, KeepsTheTextOfValuesAndTakesNoSpellingForAnEdit) {
  expect_all({
      {"[0,0,'']", "[18446744073709551615,0,'']", "[0,0.10000000000000000001,'\\u00e9\\/']",
       "[18446744073709551615,0.10000000000000000001,'\\u00e9\\/']"},
      {"{'é':1,'n':100,'s':'é'}", "{'\\u00e9':1.0,'n':1e2,'s':'\\u00e9'}", "{'é':2,'n':3,'s':'e'}",
       "{'\\u00e9':2,'n':3,'s':'e'}"},
      {"[9007199254740992,0]", "[9007199254740993,0]", "[9007199254740992.0,-0.0]",
       "[9007199254740993,-0.0]"},
      {"{\n'a':1,'b':[]}", "\xef\xbb\xbf{\r\n\t'a':2,'b':[],}", "{\n'a':1,'b':[{'$ref':'x'},{}]}",
       "\xef\xbb\xbf{\r\n  'a': 2,\r\n  'b': [\r\n    {'$ref': 'x'},\r\n    {}\r\n  ]\r\n}\r\n"},
      {"[1, 2]", "[1, 2]", "[ 1,  3 ]", "[ 1,  3 ]"},
  });
}

TEST(JsonMerge, CommentsGoWithTheirValuesAndNeverVanish) {
  expect_all({
      {"{'a':1,\n// old\n// stays\n'b':1}", "// top\n{'a':2, // why\n// stays\n'b':1}",
       "{/* a */ 'a':1,\n// old\n// stays\n'b':3\n// last\n}",
       "// top\n{\n  /* a */\n  'a': 2, // why\n  // stays\n  'b': 3\n  // last\n}\n"},
      // A save has dropped the comment from ours.
      {"{'a':1, // hint\n'b':1}", "{'a':2,'b':1}", "{'a':1, // hint\n'b':3}",
       "{\n  'a': 2, // hint\n  'b': 3\n}\n"},
      {"{'a':1,'b':1,'c':1}", "{'b':1,'c':1}", "{'a':1, // keep this\n'b':1,'c':1}",
       "{\n  'b': 1,\n  'c': 1\n}\n// keep this\n"},
  });
  const std::string sides[] = {as_json("{'l':[1,{'$ref':'a'}],'m':{'x':[]}}"),
                               as_json("{'l':[0,1,{'$ref':'a'}],'m':{'x':[]}}"),
                               as_json("{'l':[1,{'$ref':'a'}],'m':{'x':[{}],'y':null}}")};
  for (unsigned seed = 0; seed < 50; ++seed) {
    const auto result =
        merge(commented::with_comments(sides[0], seed), commented::with_comments(sides[1], seed + 50),
              commented::with_comments(sides[2], seed + 100))
            .value();
    tain::Tree tree;
    ASSERT_TRUE(outcome::succeeds(tain::json::load(tree, result.text))) << result.text;
    EXPECT_EQ(tain::json::save(tree, {.pretty = false}),
              as_json("{'l':[0,1,{'$ref':'a'}],'m':{'x':[{}],'y':null}}"));
    EXPECT_TRUE(result.conflicts.empty());
  }
}

TEST(JsonMerge, RefusesWhatALoadWouldAndNamesTheSide) {
  EXPECT_TRUE(fails(merge("[]", "[1,\n 'a']", "[]"), ErrorCode::bad_syntax,
                    "ours[1]: JSON has no single quotes; use double quotes (line 2, column 2)"));
  EXPECT_TRUE(fails(merge("[]", "[]", ""), ErrorCode::corrupt, "theirs: the text is empty"));
  EXPECT_TRUE(fails(merge("{\"a\":", "[]", "[]"), ErrorCode::corrupt, "base.a: the text is cut short"));
  EXPECT_TRUE(
      fails(merge("[]", "[\n<<<<<<< HEAD\n]", "[]"), ErrorCode::bad_syntax, "a merge conflict is left"));
  const auto nested = [](std::size_t depth, const char* inner) {
    return std::string(depth, '[') + inner + std::string(depth, ']');
  };
  EXPECT_EQ(merge(nested(256, "1,2"), nested(256, "3,2"), nested(256, "1,4")).value().text,
            nested(256, "3,4"));
  EXPECT_EQ(
      merge(nested(1000, "1,2"), nested(1000, "3,2"), nested(1000, "1,4"), {.max_depth = 1000}).value().text,
      nested(1000, "3,4"));
  EXPECT_TRUE(fails(merge("[]", "[]", nested(257, "")), ErrorCode::limit, "limit of 256 levels"));
  EXPECT_TRUE(fails(merge("[]", "[]", "[]", {.max_depth = 5000}), ErrorCode::limit));
  EXPECT_TRUE(fails(merge("[]", "[1,2]", "[]", {.max_bytes = 4}), ErrorCode::limit, "ours: it has 5 bytes"));
  EXPECT_TRUE(
      fails(merge("[]", "[1,2]", "[3,4]", {.max_bytes = 5}), ErrorCode::limit, "the result has more"));
  EXPECT_TRUE(
      fails(merge("[]", nested(200, ""), "[1]", {.max_memory = 4000}), ErrorCode::limit, "max_memory"));
  EXPECT_EQ(merged("", "{'$scene':1,'objects':{'a':{},'A':{}}}", "{'$scene':1,'objects':{}}"),
            "ours.objects[a]: two objects have this id; give one of them another");
}

}  // namespace json_merge_test
