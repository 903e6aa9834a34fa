// The hand-written game's JSON. Its code is out of line, so that a class's save is only a row of calls.
#pragma once

#include <string>
#include <string_view>
#include <vector>

struct Vec3 {
  float x = 0, y = 0, z = 0;
};

enum class Team { red, blue };

/// An entity's position in the world, from 1.
struct Link {
  int id = 0;
  explicit operator bool() const { return id != 0; }
};

class Writer {
 public:
  std::string text;

  void open(std::string_view type);
  void close();
  void field(std::string_view key, int value);
  void field(std::string_view key, float value);
  void field(std::string_view key, bool value);
  void field(std::string_view key, Team value);
  void field(std::string_view key, Link value);
  void field(std::string_view key, const std::string& value);
  void field(std::string_view key, const Vec3& value);
  void field(std::string_view key, const std::vector<int>& value);

 private:
  void put(std::string_view key, std::string_view value);
};

class Reader {
 public:
  std::string_view rest;

  bool take(char c);
  bool read(int& value);
  bool read(float& value);
  bool read(bool& value);
  bool read(Team& value);
  bool read(Link& value);
  bool read(std::string& value);
  bool read(Vec3& value);
  bool read(std::vector<int>& value);
};
